"""The worked examples of the distillation and box losses."""

import math

import pytest
import torch
from torchvision.ops import generalized_box_iou

from espalier.compression.losses import bckd, channel_wise, logit_distance
from espalier.models.parts import HeadOutput
from espalier.training.box_loss import BoxLoss
from espalier.training.overlap import generalised_iou


def box(*xyxy):
    return torch.tensor(xyxy, dtype=torch.float)[:, None].unbind()


@pytest.mark.parametrize(("temperature", "expected"), [(1, 0.13081), (2, 0.14536)])
def test_cwd(temperature, expected):
    teacher = torch.tensor([0, math.log(3)]).view(1, 1, 1, 2)
    assert channel_wise(torch.zeros_like(teacher), teacher, temperature) == pytest.approx(expected, abs=1e-5)


def test_bckd():
    student, teacher = (torch.tensor([[[chance]]]).logit() for chance in (0.5, 0.8))
    parts = bckd(student, teacher, generalised_iou(box(0, 0, 2, 2), box(1, 1, 3, 3))[None])
    assert [part.item() for part in parts] == pytest.approx([0.20794, 0.32381], abs=1e-5)


def test_giou_agrees_with_torchvision():
    low, sides = torch.rand(2, 2, 200, 2, generator=torch.Generator().manual_seed(0)) + 0.1
    first, second = torch.cat([low, low + sides], 2)
    torch.testing.assert_close(generalised_iou(first.T, second.T), generalized_box_iou(first, second).diag())


@pytest.mark.parametrize(("power", "expected"), [(1, 0.5 * (1.5 * 2 + 0.5 * 3)), (2, 0.5 * (1.5 * 4 + 0.5 * 9))])
@pytest.mark.parametrize("batch", [1, 4])
def test_logit_distances_do_not_depend_on_the_batch(power, expected, batch):
    teacher = HeadOutput(torch.zeros(batch, 64, 5), torch.zeros(batch, 2, 5))
    assert logit_distance(HeadOutput(teacher[0] + 2, teacher[1] - 3), teacher, power) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("predicted", "wanted", "wise", "factors", "published"),
    [
        ((1, 0, 7, 2), (0, 0, 6, 2), 0.9053 * 1.0190 * 0.2857, (0.9, 1.1, 0.9), 0.2372),
        ((2, 0, 4, 3), (0, 0, 6, 2), 1.3056 * 1.0056 * 0.7143, (1.1, 1.1, 1.1), 1),
        ((1, 0, 5, 4), (0, 0, 4, 4), 1.0945 * 1.0247 * 0.4, (1, 1, 0.9), 0.4486),
    ],
)
def test_wiou_and_enwiou(predicted, wanted, wise, factors, published):
    def loss(name, clamped):
        frozen = BoxLoss(name, clamped).eval()
        frozen.running_mean.fill_(0.5)
        return frozen(box(*predicted), box(*wanted), torch.tensor([True])).item()

    assert loss("enwiou", True) == pytest.approx(published, abs=1e-4)
    unclamped = [loss(name, False) for name in ("wiou", "enwiou", "enwiou-aspect", "enwiou-direction")]
    assert unclamped == pytest.approx([wise * factor for factor in (1, *factors)], abs=2e-4)


def test_only_used_boxes_move_wious_running_mean():
    loss = BoxLoss("wiou")
    loss(box(1, 0, 5, 4), box(0, 0, 4, 4), torch.tensor([False]))
    assert loss.running_mean == 1
    loss(box(1, 0, 5, 4), box(0, 0, 4, 4), torch.tensor([True]))
    assert loss.running_mean == pytest.approx(0.99 + 0.01 * 0.4)
