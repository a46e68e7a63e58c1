"""Each block against its paper's formulas, written out plainly, or against a library's operator."""

import pytest
import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st
from torchvision.ops import deform_conv2d

from espalier.models.families.adl import ScaleSelectingConv
from espalier.models.families.apple import LMCA, DeformableConv, LDConv
from espalier.models.families.mie import AdditiveGatedUnit, DetailConv
from espalier.models.families.resampling import Resample, averaging, interpolating
from espalier.models.families.selection import DualDomainSelection
from espalier.models.families.shrimp import EnSimAM


@pytest.fixture
def x():
    torch.manual_seed(0)
    return torch.randn(2, 32, 6, 10)


def test_dsm_starts_as_the_identity_and_then_follows_its_formula(x):
    block = DualDomainSelection(32)
    torch.testing.assert_close(block(x), x)

    a1, b1, a2, b2 = (vector().detach().normal_() for vector in (block.detail, block.plain, block.selected, block.kept))
    u = block.wide(x) * block.where(torch.stack([x.max(1).values, x.mean(1)], 1)) + block.near(x)
    v = a1 * (u - u.mean((2, 3), keepdim=True)) * u + b1 * u
    torch.testing.assert_close(block(x), a2 * v + b2 * x, atol=1e-4, rtol=1e-4)


def test_a_chain_of_selections_does_not_blow_an_outlier_up(x):
    chain = torch.nn.Sequential(*(DualDomainSelection(32) for _ in range(5))).eval()
    for block in chain:
        block.detail.weight.data.fill_(0.1)
        block.selected.weight.data.fill_(0.1)
    x[0, :, 3, 3] = 1000
    assert chain(x).abs().max() < 2000


def test_a_chain_of_gated_units_stays_finite_on_an_outlier(x):
    x[0, :, 3, 3] = 1000
    assert torch.nn.Sequential(*(AdditiveGatedUnit(32) for _ in range(5))).eval()(x).abs().max() < 1e5


@pytest.mark.parametrize("form", ["dual", "multi"])
def test_scale_selection_works_at_a_width_of_eight(form, x):
    assert ScaleSelectingConv(8, 16, form)(x[:, :8]).shape == (2, 16, 6, 10)


def test_ensimams_global_branch_alone_is_simam(x):
    deviation = (x - x.mean((2, 3), keepdim=True)) ** 2
    energy = deviation / (4 * (x.var((2, 3), keepdim=True) + 1e-4)) + 0.5
    torch.testing.assert_close(EnSimAM(["global"])(x), x * energy.sigmoid(), atol=1e-5, rtol=1e-5)


def test_ensimams_edge_branch_sees_a_ramp_and_has_a_gradient_where_all_is_flat():
    ramp = torch.arange(8.0).expand(1, 2, 8, 8) / 8
    torch.testing.assert_close(EnSimAM(["edge"])(ramp)[..., 3, 3], ramp[..., 3, 3] * torch.tensor(1.0).sigmoid())
    flat = torch.ones(1, 2, 8, 8, requires_grad=True)
    EnSimAM(["global", "local", "edge"])(flat).sum().backward()
    assert flat.grad.isfinite().all()


def test_ldconv_is_a_softmax_over_each_cell(x):
    block = LDConv(32)
    shares = F.pixel_unshuffle(block.weigh(F.avg_pool2d(x, 3, 1, 1)), 2).unflatten(1, (32, 4)).softmax(2)
    torch.testing.assert_close(block(x), (shares * block.candidates(x).unflatten(1, (32, 4))).sum(2))


def test_lmca_gates_rows_and_columns_apart_on_an_oblong_map(x):
    gates = LMCA(32)(x) / x
    torch.testing.assert_close(gates * gates[..., :1, :1], gates[..., :1] * gates[..., :1, :])
    assert gates[..., 0].std(2).min() > 0


def test_the_deformable_convolution_agrees_with_torchvision(x):
    block = DeformableConv(32, 8)
    block.offsets[0].weight.data.normal_(std=0.5)
    offsets, mask = block.offsets(x).split([18, 9], 1)
    expected = deform_conv2d(x, offsets, block.taps.conv.weight, padding=1, mask=mask.sigmoid())
    assert offsets.abs().max() > 2
    torch.testing.assert_close(block(x), block.taps.act(block.taps.bn(expected)), atol=1e-4, rtol=1e-4)


@given(st.tuples(*[st.integers(1, 41)] * 4))
def test_resampling_by_matrices_agrees_with_torch(sides):
    maps, size = torch.rand(2, 3, *sides[:2], generator=torch.Generator().manual_seed(0)), sides[2:]
    torch.testing.assert_close(Resample(averaging)(maps, *size), F.adaptive_avg_pool2d(maps, size))
    resized = F.interpolate(maps, size, mode="bilinear", align_corners=True)
    torch.testing.assert_close(Resample(interpolating)(maps, *size), resized, atol=2e-5, rtol=0)


def test_deconv_sums_its_five_kernels():
    block = DetailConv(1)
    ordinary, central, angular, horizontal, vertical = block.weights[0, 0].detach().split([9, 9, 9, 3, 3])
    differences = [
        central - F.one_hot(torch.tensor(4), 9) * central.sum(),
        angular - angular[[3, 0, 1, 6, 4, 2, 7, 8, 5]],
        torch.outer(horizontal, torch.tensor([1.0, 0, -1])).flatten(),
        torch.outer(torch.tensor([1.0, 0, -1]), vertical).flatten(),
    ]
    assert all(abs(kernel.sum()) < 1e-6 for kernel in differences)
    torch.testing.assert_close(block.summed()[0].flatten(), ordinary + sum(differences))


def test_dsms_dilated_convolutions_agree_with_torchs(x):
    for layer in DualDomainSelection(32).wide:
        conv = layer.conv
        torch.testing.assert_close(conv(x), F.conv2d(x, conv.weight, None, 1, "same", conv.dilation, 32))
