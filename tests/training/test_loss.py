import copy
from types import SimpleNamespace

import pytest
import torch
from torch._subclasses import FakeTensorMode

from espalier.models.detector import Detector
from espalier.models.parts import HeadOutput
from espalier.training import assigner
from espalier.training.assigner import Labels
from espalier.training.loss import DetectionLoss

WIDTH, HEIGHT, CLASSES = 160, 128, 3
CPU = torch.device("cpu")


def random_labels(counts, places):
    """Crowded boxes from 2 px to half the image, so that anchors are contested and some boxes hold none."""
    size = torch.tensor([WIDTH, HEIGHT])[:, None]
    centres = (0.15 + 0.7 * torch.rand(len(counts), 2, places)) * size
    halves = 1 + torch.rand(len(counts), 2, places) ** 2 * size / 4
    used = torch.arange(places) < torch.tensor(counts)[:, None]
    xyxy = torch.cat([(centres - halves).clamp(min=0), (centres + halves).minimum(size)], 1)
    return Labels(xyxy * used[:, None], torch.where(used, torch.randint(CLASSES, used.shape), -1))


def ultralytics_batch(labels):
    image, place = torch.nonzero(labels.class_ids >= 0, as_tuple=True)
    low, high = labels.xyxy[image, :, place].chunk(2, 1)
    size = torch.tensor([WIDTH, HEIGHT])
    return {
        "batch_idx": image.float(),
        "cls": labels.class_ids[image, place].float(),
        "bboxes": torch.cat([(low + high) / 2 / size, (high - low) / size], 1),
    }


def lively_detector(name):
    """As if partly trained: a fresh head gives nearly the same box and score everywhere."""
    detector = Detector(name, CLASSES).train()
    for key, value in detector.network.model[-1].named_parameters():
        if key.endswith(".2.weight"):
            value.data *= 3
        elif key.endswith(".2.bias"):
            value.data = torch.randn_like(value) / 2 + (-2 if "cv3" in key else 1.5)
            if len(value) == 64:
                value.data -= 0.6 * torch.arange(16).repeat(4)
    return detector


@pytest.mark.parametrize("name", ["yolo11n", "yolo26n"])
@pytest.mark.parametrize("counts", [(0, 0), (1, 0, 5), (40, 3, 17)])
@pytest.mark.parametrize("pairs_at_once", [2**30, 5000])
def test_loss_and_gradients_agree_with_ultralytics(name, counts, pairs_at_once, monkeypatch):
    monkeypatch.setitem(assigner._PAIRS_AT_ONCE, "cpu", pairs_at_once)
    torch.manual_seed(sum(counts))
    detector = lively_detector(name)
    reference = copy.deepcopy(detector.network)
    reference.args = SimpleNamespace(box=7.5, cls=0.5, dfl=1.5, epochs=100)
    images, labels = torch.rand(len(counts), 3, HEIGHT, WIDTH), random_labels(counts, places=48)

    expected, _ = reference({"img": images, **ultralytics_batch(labels)})
    actual = DetectionLoss(detector, WIDTH, HEIGHT, CPU)(detector(images), labels, 0)[0] * len(counts)
    expected.sum().backward()
    actual.sum().backward()

    torch.testing.assert_close(actual, expected, rtol=1e-4, atol=1e-5)
    assert (actual[0] > 0.1) == any(counts)
    ours, theirs = (
        torch.cat([p.grad.flatten() for p in network.parameters() if p.requires_grad])
        for network in (detector.network, reference)
    )
    assert (ours - theirs).norm() < 1e-3 * theirs.norm()


@pytest.mark.parametrize("name", ["yolo11n", "yolo26n", "shrimp"])
def test_loss_never_reads_a_value(name):
    """Fake tensors have shapes and no values, so any synchronisation or data-dependent shape raises."""
    detector = Detector(name, CLASSES)
    loss = DetectionLoss(detector, WIDTH, HEIGHT, CPU)
    anchors = len(detector.anchors(WIDTH, HEIGHT).stride)
    with FakeTensorMode(allow_non_fake_inputs=True):
        head = HeadOutput(
            torch.empty(2, 4 * detector.bins, anchors, requires_grad=True),
            torch.empty(2, CLASSES, anchors, requires_grad=True),
        )
        labels = Labels(torch.empty(2, 4, 16), torch.empty(2, 16, dtype=torch.long))
        loss([head, head], labels, torch.empty(()))[0].sum().backward()
    assert head.box_logits.grad.shape == head.box_logits.shape


@pytest.mark.parametrize(("name", "shifts"), [("gc", False), ("yolov10n", False), ("yolo26n", True)])
def test_only_yolo26_shifts_weight_between_its_heads(name, shifts):
    torch.manual_seed(0)
    detector = lively_detector(name)
    loss, heads = DetectionLoss(detector, WIDTH, HEIGHT, CPU), detector(torch.rand(2, 3, HEIGHT, WIDTH))
    labels = random_labels((3, 5), places=8)
    first, last = (loss(heads, labels, progress)[0] for progress in (0, 1))
    assert torch.equal(first, last) != shifts


@pytest.mark.parametrize(("classes", "gain"), [(1, 0.5), (4, 1), (9, 1.5), (80, 1.5)])
def test_our_class_term_grows_with_the_classes(classes, gain):
    detector = Detector("espalier", classes)
    (head,) = detector(torch.rand(2, 3, HEIGHT, WIDTH))
    terms, _ = DetectionLoss(detector, WIDTH, HEIGHT, CPU)([head], random_labels((0, 0), places=8), 0)
    torch.testing.assert_close(terms[1], gain * torch.nn.functional.softplus(head.class_logits).sum())
