from types import SimpleNamespace

import pytest
import torch
from torch import nn

from espalier.compression.groups import ChannelGroups
from espalier.compression.pruning import UnreachableTargetError, cut, kept_channels, prune
from espalier.compression.settings import Pruning, Sparsity
from espalier.compression.sparsity import GroupLasso
from espalier.models.checkpoint import widths_of
from espalier.models.counting import flops_of
from espalier.models.detector import Detector
from espalier.models.families.selection import DualDomainSelection
from espalier.models.families.surgery import append_to_layer
from networks import settled


def silence(detector, groups, removed):
    """No layer reads these channels any more, so cutting them can change nothing."""
    for (name, port), channels in groups.ports.items():
        if port == "in":
            layer = detector.get_submodule(name)
            columns = torch.from_numpy(removed[channels]).chunk(layer.groups)
            for rows, own in zip(layer.weight.data.chunk(layer.groups), columns, strict=True):
                rows[:, own] = 0
    for layer in detector.modules():
        if isinstance(layer, DualDomainSelection):
            layer.where.conv.weight.data.zero_()  # it reads every channel, through their mean and maximum
            layer.where.bn.bias.data.fill_(1)


@pytest.mark.parametrize("name", ["adl", "shrimp", "apple", "gc", "mie", "yolov8n", "yolo11n", "yolo26n"])
def test_cutting_channels_that_nothing_reads_changes_nothing(name):
    torch.manual_seed(0)
    detector, images = settled(Detector(name, 3)), torch.rand(2, 3, 64, 128)
    groups = ChannelGroups(detector)
    kept = kept_channels(groups, 0.45, 4)
    silence(detector, groups, ~kept)
    narrow = cut(detector, groups, kept)
    assert flops_of(narrow, 128, 64) < 0.6 * flops_of(detector, 128, 64)
    torch.testing.assert_close(narrow.train()(images), detector.train()(images), atol=2e-3, rtol=1e-3)


def test_the_smallest_scales_go_and_widths_stay_multiples():
    detector = Detector("yolov8n", 1)
    scales = detector.network.model[3].bn.weight.data.copy_(torch.randn(64))
    pruned = prune(detector, Pruning(speedup=2.5, multiple=8), 128, 128)
    left = pruned.network.model[3].bn.weight
    assert left.abs().sort().values.tolist() == scales.abs().sort().values[-len(left) :].tolist()
    assert len(left) < 64
    assert {width["out"] % 8 for name, width in widths_of(pruned).items() if name.endswith(".bn")} == {0}


def test_channels_that_meet_an_unknown_operation_stay():
    detector = Detector("yolov8n", 1)
    append_to_layer(detector.network, 3, nn.ChannelShuffle(4))
    pruned = prune(detector, Pruning(speedup=2), 128, 128)
    assert pruned.network.model[3][0].conv.out_channels == 64
    assert pruned.network.model[5].conv.out_channels < 128


@pytest.mark.parametrize("name", ["adl", "mie"])
def test_the_selection_blocks_are_narrowed_too(name):
    whole = Detector(name, 1)
    narrow = dict(prune(whole, Pruning(speedup=1.5, multiple=2), 64, 64).named_modules())
    widths = [
        (len(narrow[place].kept.weight), len(block.kept.weight))
        for place, block in whole.named_modules()
        if isinstance(block, DualDomainSelection)
    ]
    assert widths
    assert all(after < before for after, before in widths)


def test_apple_loses_two_thirds_of_its_flops():
    detector = Detector("apple", 1)
    assert 3 <= flops_of(detector, 320, 320) / flops_of(prune(detector, Pruning(speedup=3), 320, 320), 320, 320) < 3.6


def test_a_latency_that_is_met_already_cuts_nothing():
    detector = Detector("gc", 1)
    assert widths_of(prune(detector, Pruning(latency_ms=60_000), 64, 64)) == widths_of(detector)


@pytest.mark.parametrize(
    ("target", "remedy"), [({"speedup": 500}, "lower prune.speedup"), ({"latency_ms": 1e-4}, "raise prune.latency_ms")]
)
def test_an_unreachable_target_says_what_can_be_reached(target, remedy):
    with pytest.raises(UnreachableTargetError, match=rf"the narrowest network \w+ [\d.]+ .*{remedy}"):
        prune(Detector("yolov8n", 1), Pruning(**target), 64, 64)


def test_the_lassos_gradient_is_the_published_one():
    detector = settled(Detector("yolov8n", 1))
    seen = SimpleNamespace(progress=torch.tensor(1.0), batch=16)
    (16 * GroupLasso(detector, Sparsity(strength=0.02, final_share=0.08))(seen)).backward()

    lone, block = detector.network.model[3].bn.weight, detector.network.model[2]
    torch.testing.assert_close(lone.grad, 0.0016 * lone.sign())
    # The shortcut ties the second half of the block's first layer to its bottleneck's last.
    first, last = block.cv1.bn.weight[16:], block.m[0].cv2.bn.weight
    torch.testing.assert_close(last.grad, 0.0016 * last / ((first**2 + last**2) / 2).sqrt())
