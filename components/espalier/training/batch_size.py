"""How many images a step takes: what the settings say, or what suits the data and the card's memory."""

import copy
import math

import torch
from torch import Tensor

from espalier.models.detector import Detector
from espalier.training.device import Compute
from espalier.training.settings import TrainSettings
from espalier_edge.errors import InputError

_USUAL_BATCH, _LARGEST_BATCH = 16, 64
_LEAST_STEPS_AN_EPOCH = 100
# Beside the activations: their gradients, the loss, a CUDA graph's own copy of it all, and the photos.
_CARD_BYTES_PER_ACTIVATION_BYTE = 6


def batch_for(
    settings: TrainSettings, detectors: list[Detector], size_wh: tuple[int, int], images: int, compute: Compute
) -> int:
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
    return batch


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
