"""How large a run's batches are, how many there are, and what changes from the first to the last."""

import copy
import math
from dataclasses import dataclass

import torch
from torch import Tensor

from espalier.models.detector import Detector
from espalier.training.device import Compute
from espalier.training.settings import TrainSettings
from espalier_edge.errors import InputError

_WARM_UP_STEPS = 100
_FINAL_RATE_SHARE = 0.01
_MOSAIC_UNTIL = 0.9
# The average looks back over this share of the steps so far, which suits short and long runs alike.
_AVERAGED_SHARE = 0.03

_USUAL_BATCH, _LARGEST_BATCH = 16, 64
_LEAST_STEPS_AN_EPOCH = 100
# Beside the activations: their gradients, the loss, a CUDA graph's own copy of it all, and the photos.
_CARD_BYTES_PER_ACTIVATION_BYTE = 6


@dataclass(frozen=True)
class Schedule:
    batch: int  # over all processes
    steps: int
    peak_rate: float
    mosaic_until: float = _MOSAIC_UNTIL

    def rate(self, step: int) -> float:
        warm_up = min(1, (step + 1) / min(_WARM_UP_STEPS, self.steps / 5))
        return self.peak_rate * warm_up * (1 - (1 - _FINAL_RATE_SHARE) * step / self.steps)

    def mosaic(self, step: int) -> bool:
        return step < self.mosaic_until * self.steps

    def progress(self, step: int) -> float:
        return step / self.steps

    def averaging_weight(self, step: int) -> float:
        return 1 / max(1, _AVERAGED_SHARE * step)


def schedule_for(
    settings: TrainSettings,
    detectors: list[Detector],
    size_wh: tuple[int, int],
    images: int,
    compute: Compute,
    length: float = 1,
) -> Schedule:
    """`length` multiplies the steps that the settings ask for."""
    batch = settings.batch
    if batch is None:
        room = math.inf
        if compute.device.type == "cuda":
            each = sum(activation_bytes(detector, *size_wh, compute) for detector in detectors)
            room = (
                torch.cuda.get_device_properties(compute.device).total_memory / _CARD_BYTES_PER_ACTIVATION_BYTE / each
            )
        batch = fitted_batch(images, room, compute.processes)
    if batch % compute.processes or batch < 2 * compute.processes:
        raise InputError(
            f"train.batch, {batch}, cannot be shared evenly by {compute.processes} processes with two images or more "
            "each. Change it, or set it to null."
        )
    steps = max(1, round(length * settings.total_steps(images, batch)))
    mosaic_until = _MOSAIC_UNTIL if settings.mosaic_until is None else settings.mosaic_until
    return Schedule(batch, steps, settings.rates.learning_rate, mosaic_until)


def fitted_batch(images: int, room: float, processes: int) -> int:
    """16; more where a card has `room` for them and the data is plentiful; fewer where it has not."""
    wanted = _USUAL_BATCH
    while room < math.inf and wanted < _LARGEST_BATCH and images >= 2 * wanted * _LEAST_STEPS_AN_EPOCH:
        wanted *= 2
    each = math.ceil(wanted / processes)
    while each > room and each > 2:
        each //= 2
    return max(2, each) * processes


def activation_bytes(detector: Detector, width: int, height: int, compute: Compute) -> float:
    """What a forward pass keeps for the backward one, for each image."""
    probe = copy.deepcopy(detector).to(compute.device).train()

    def kept_for(batch: int) -> int:
        kept = {}

        def keep(tensor: Tensor) -> Tensor:
            kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
            return tensor.detach()

        with torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor), compute.autocast():
            probe(torch.zeros(batch, 3, height, width, device=compute.device))
        return sum(kept.values())

    return (kept_for(4) - kept_for(2)) / 2
