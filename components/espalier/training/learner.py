"""One detector's part of a step: forward, loss, backward, update, average. Nothing here waits for the device."""

import copy
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from espalier.models.detector import Detector
from espalier.models.parts import HeadOutput
from espalier.training.added_term import AddedTerm, Seen
from espalier.training.assigner import Labels
from espalier.training.device import Compute
from espalier.training.loss import TERMS, DetectionLoss, Targets
from espalier.training.optimisers import optimiser_for
from espalier.training.settings import TrainSettings

LEARNED_TERMS = (*TERMS, "added")
_GRADIENT_NORM_LIMIT = 10.0
# Statistics start from the first batch's and follow closely; lagging ones leave a short run's model blind.
_NORMALISATION_MOMENTUM = 0.1


class Learner:
    def __init__(
        self,
        detector: Detector,
        added: AddedTerm | None,
        size_wh: tuple[int, int],
        settings: TrainSettings,
        compute: Compute,
        compiled: bool,
    ) -> None:
        device = compute.device
        self._compute = compute
        self.detector: Detector = detector.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
        self.average = copy.deepcopy(self.detector).eval().requires_grad_(False)
        self._live, self._averaged = _float_state(self.detector), _float_state(self.average)

        loss = DetectionLoss(detector, *size_wh, device, compute.processes)
        self._loss: Callable[..., tuple[Tensor, Targets]] = loss
        # What has state beside the detector's.
        self._aids = nn.ModuleDict({"box_loss": loss.box_loss} | ({"added": added} if added else {}))
        if added:
            added.prepare(compute, *size_wh)
        self._added = added and _shared(added, compute)
        self._forward = _shared(_Tapped(detector, added.layers if added else ()), compute)
        if compiled:
            self._forward = torch.compile(self._forward, dynamic=False)
        # The loss compiles anew for each label length. A CPU has many lengths, and spends little time there.
        if compiled and device.type == "cuda":
            self._loss = torch.compile(self._loss, dynamic=False)

        self._scaler = torch.amp.GradScaler(device.type, enabled=compute.dtype == torch.float16)
        named = [*detector.named_parameters(), *self._aids.named_parameters()]
        self._parameters = {name: value for name, value in named if value.requires_grad}
        self._rate = torch.zeros((), device=device)
        self._optimiser = optimiser_for(detector, list(self._parameters.values()), self._rate, settings)

    def prepare_for(self, step: int) -> None:
        for layer in self.detector.modules():
            if isinstance(layer, nn.BatchNorm2d):
                layer.momentum = _NORMALISATION_MOMENTUM if step else 1.0

    def learn(self, images: Tensor, labels: Labels, controls: Tensor) -> Tensor:
        rate, progress, averaging_weight = controls.unbind()
        self._optimiser.zero_grad()
        if self._scaler.is_enabled():
            self._scaler._per_optimizer_states.clear()  # a capture that failed halfway leaves them
        with self._compute.autocast():
            heads, maps = self._forward(images)
        terms, targets = self._loss(heads, labels, progress)
        batch = len(images) * self._compute.processes
        added = (
            self._added(Seen(images, heads[0], maps, targets, progress, batch))
            if self._added
            else torch.zeros_like(rate)
        )
        terms = torch.cat([terms, added[None]])

        self._scaler.scale(terms.sum() * batch).backward()
        self._scaler.unscale_(self._optimiser)
        nn.utils.clip_grad_norm_(self._parameters.values(), _GRADIENT_NORM_LIMIT, foreach=True)
        self._rate.copy_(rate)
        self._scaler.step(self._optimiser)
        self._scaler.update()

        change = torch._foreach_sub(self._live, self._averaged)
        torch._foreach_mul_(change, averaging_weight)
        torch._foreach_add_(self._averaged, change)
        return terms.detach()

    def state(self) -> dict[str, Tensor]:
        """All that the next step depends on."""
        state = {**self.detector.state_dict(prefix="live/"), **self.average.state_dict(prefix="average/")}
        state |= self._aids.state_dict(prefix="aids/")
        for name, parameter in self._parameters.items():
            state |= {f"optimiser/{name}/{key}": value for key, value in self._optimiser.state[parameter].items()}
        return state | {f"scaler/{key}": torch.tensor(value) for key, value in self._scaler.state_dict().items()}

    def restore(self, state: dict[str, Tensor]) -> None:
        self.detector.load_state_dict(under(state, "live"))
        self.average.load_state_dict(under(state, "average"))
        self._aids.load_state_dict(under(state, "aids"))
        for name, parameter in self._parameters.items():
            # The fused update walks memory in order, so each moment must be laid out as its parameter is.
            self._optimiser.state[parameter] = {
                key: torch.empty_like(parameter).copy_(value) if value.ndim else value.to(parameter.device, copy=True)
                for key, value in under(state, f"optimiser/{name}").items()
            }
        if scaler := under(state, "scaler"):
            self._scaler.load_state_dict({key: value.item() for key, value in scaler.items()})


class _Tapped(nn.Module):
    def __init__(self, detector: Detector, layers: tuple[int, ...]) -> None:
        super().__init__()
        self.detector, self._layers = detector, layers

    def forward(self, images: Tensor) -> tuple[list[HeadOutput], list[Tensor]]:
        return self.detector.tapped(images, self._layers)


def _shared(part: nn.Module, compute: Compute) -> Callable[..., Any]:
    """With its gradients averaged over the processes."""
    if compute.processes > 1 and list(part.parameters()):
        return DistributedDataParallel(part, gradient_as_bucket_view=True)
    return part


def under(state: dict[str, Tensor], folder: str) -> dict[str, Tensor]:
    return {key.removeprefix(f"{folder}/"): value for key, value in state.items() if key.startswith(f"{folder}/")}


def _float_state(network: nn.Module) -> list[Tensor]:
    return [value for value in network.state_dict().values() if value.is_floating_point()]
