import copy

import pytest
import torch
from torch import nn

from espalier.training.optimisers import optimiser_for, orthogonalised
from espalier.training.settings import TrainSettings

RATE, DECAY = 0.01, 0.25


def network():
    torch.manual_seed(0)
    layers = nn.Conv2d(3, 8, 3, bias=False), nn.Conv2d(8, 16, 3, bias=False), nn.BatchNorm2d(16), nn.Conv2d(16, 4, 1)
    return nn.Sequential(*layers).to(memory_format=torch.channels_last)


def optimiser(layers, name):
    settings = TrainSettings(optimiser=name, weight_decay=DECAY)
    return optimiser_for(layers, list(layers.parameters()), torch.tensor(RATE), settings)


def give_gradients(layers, seed):
    torch.manual_seed(seed)
    for parameter in layers.parameters():
        parameter.grad = torch.randn_like(parameter)


@pytest.mark.parametrize("shape", [(16, 72), (64, 576), (48, 16)])
@pytest.mark.parametrize("scale", [1e-4, 1, 1e3])
def test_orthogonalising_keeps_the_singular_vectors_and_levels_the_values(shape, scale):
    matrix = scale * torch.randn(shape, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    middle = left.T @ orthogonalised(matrix) @ right.T
    torch.testing.assert_close(middle, middle.diagonal().diag(), atol=1e-3, rtol=0)
    assert 0.6 < middle.diagonal().min() <= middle.diagonal().max() < 1.25


def test_muon_moves_hidden_kernels_as_torchs_moves_a_matrix_and_the_rest_as_adamw():
    layers = network()
    twin, start = copy.deepcopy(layers), layers[1].weight.detach().flatten(1).clone()
    matrix = nn.Parameter(start.clone())
    # Torch's steps have AdamW's size, and ours 2.5 times that.
    reference = torch.optim.Muon([matrix], 2.5 * RATE, DECAY / 2.5, adjust_lr_fn="match_rms_adamw")
    optimisers = optimiser(layers, "muon"), optimiser(twin, "adamw"), reference
    for step in range(6):
        give_gradients(layers, step)
        give_gradients(twin, step)
        matrix.grad = layers[1].weight.grad.flatten(1).clone()
        for each in optimisers:
            each.step()
    assert (layers[1].weight.flatten(1) - matrix).norm() < 0.03 * (matrix - start).norm()
    differing = [name for name, value in layers.named_parameters() if not torch.equal(value, twin.get_parameter(name))]
    assert differing == ["1.weight"]


def test_muon_skips_a_step_that_overflowed():
    layers, scaler = network(), torch.amp.GradScaler("cpu")
    muon, kernels = optimiser(layers, "muon"), []
    for factor in (1, torch.inf, 1):
        muon.zero_grad()
        scaler.scale(factor * layers(torch.rand(2, 3, 8, 8)).square().mean()).backward()
        scaler.unscale_(muon)
        nn.utils.clip_grad_norm_(layers.parameters(), 10)
        scaler.step(muon)
        scaler.update()
        kernels.append(layers[1].weight.clone())
    assert all(parameter.isfinite().all() for parameter in layers.parameters())
    assert torch.equal(kernels[0], kernels[1])
    assert (kernels[2] - kernels[1]).abs().mean() > RATE / 5


@pytest.mark.parametrize(
    ("family", "given", "chosen", "rate"),
    [("espalier", None, "muon", 0.005), ("espalier", "sgd", "sgd", 0.01), ("yolo11", None, None, 0.002)],
)
def test_ours_take_muon_unless_another_is_named(family, given, chosen, rate):
    settings = TrainSettings(optimiser=given).suited_to(family, on_card=False)
    assert (settings.optimiser, settings.rates.learning_rate) == (chosen, rate)
