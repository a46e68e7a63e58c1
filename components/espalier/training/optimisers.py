"""The optimisers. Each reads its rate from a tensor and never waits for the device, so a step can be captured."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor, nn

from espalier.training.settings import TrainSettings

_COLOURS = 3
_SQUARES_MOMENTUM = 0.999
_KERNEL_MOMENTUM = 0.95
# The root mean square of a kernel's change in one step, in rates. AdamW's is about 0.2.
_KERNEL_STEP = 0.5
_ITERATIONS, _COEFFICIENTS = 5, (3.4445, -4.775, 2.0315)


def optimiser_for(
    detector: nn.Module, parameters: list[nn.Parameter], rate: Tensor, settings: TrainSettings
) -> torch.optim.Optimizer:
    """`parameters` are the detector's and any that train beside it."""
    _, momentum, weight_decay = settings.rates
    groups = [
        {"params": [each for each in parameters if each.ndim > 1], "weight_decay": weight_decay},
        {"params": [each for each in parameters if each.ndim <= 1], "weight_decay": 0.0},
    ]
    if settings.optimiser == "sgd":
        optimiser = torch.optim.SGD(groups, rate, momentum, nesterov=True, fused=True)
        # Torch's own buffers start as unwritten memory, and stay so if float16 overflows in the first step.
        optimiser.state.update({each: {"momentum_buffer": torch.zeros_like(each)} for each in parameters})
        return optimiser
    adamw: dict[str, Any] = {"betas": (momentum, _SQUARES_MOMENTUM), "fused": True, "capturable": rate.is_cuda}
    if settings.optimiser == "muon":
        return Muon(list(_hidden_kernels(detector)), groups, lr=rate, **adamw)
    return torch.optim.AdamW(groups, rate, **adamw)


class Muon(torch.optim.AdamW):
    """Moves `kernels` equally far in every direction of their momentum (Jordan et al., "Muon", 2024).

    They are among the first group, and AdamW moves all else. Torch's own Muon takes no convolutions, and works in
    bfloat16, which most CPUs emulate.
    """

    def __init__(self, kernels: list[Tensor], groups: list[dict[str, Any]], **options: Any) -> None:
        super().__init__(groups, **options)
        self._kernels = kernels
        self.state.update({kernel: {"momentum": torch.zeros_like(kernel)} for kernel in kernels})

    @torch.no_grad()
    def step(self, closure: Callable[[], float] | None = None) -> Any:
        # A GradScaler sets this after an overflow in float16, and the step must then change nothing.
        taken = 1 - getattr(self, "found_inf", 0)
        rate, weight_decay = taken * self.param_groups[0]["lr"], self.param_groups[0]["weight_decay"]
        shrinking, reach = 1 - rate * weight_decay, -rate * _KERNEL_STEP
        gradients = {kernel: kernel.grad for kernel in self._kernels if kernel.grad is not None}
        for kernel, given in gradients.items():
            gradient, kernel.grad = given.nan_to_num(0, 0, 0), None  # without one, AdamW passes it over
            momentum = self.state[kernel]["momentum"].lerp_(gradient, taken * (1 - _KERNEL_MOMENTUM))
            ahead = gradient.lerp_(momentum, _KERNEL_MOMENTUM).flatten(1)
            direction = orthogonalised(ahead).view(kernel.shape)
            kernel.mul_(shrinking).addcmul_(direction, reach * math.sqrt(max(ahead.shape)))
        loss = super().step(closure)
        for kernel, given in gradients.items():
            kernel.grad = given
        return loss


def orthogonalised(matrix: Tensor) -> Tensor:
    """With its singular vectors kept and its singular values near 1, by Newton-Schulz iteration."""
    linear, cubic, quintic = _COEFFICIENTS
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix


def _hidden_kernels(detector: nn.Module) -> Iterator[Tensor]:
    """Those that mix features. An output layer is known by its bias, as no normalisation follows it."""
    for layer in detector.modules():
        if isinstance(layer, nn.Conv2d) and layer.bias is None and layer.weight.shape[1] > _COLOURS:
            yield layer.weight
