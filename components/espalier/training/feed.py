"""The stream of batches. Photos stay on the card if they fit, and are otherwise read ahead from their file."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from espalier.parallel import thread_map
from espalier.training.batches import BatchPlan, BatchPlanner, Indices
from espalier.training.device import Compute
from espalier.training.images import Images
from espalier.training.schedule import Schedule
from espalier.training.settings import AugmentSettings

_RESIDENT_SHARE_OF_CARD = 0.3
_UPLOADED_AT_ONCE = 64
_FEEDING_THREADS = 2


class Batch(NamedTuple):
    """Everything that differs from one step to the next, so that a captured step need be given nothing else."""

    controls: Tensor  # the rate, the progress, the averaging weight
    pixels: Tensor | None  # those that the plan points into, unless they are resident
    plan: BatchPlan

    def tensors(self) -> list[Tensor]:
        return [tensor for tensor in (self.controls, self.pixels, *self.plan) if tensor is not None]

    def to(self, device: torch.device) -> "Batch":
        return self.map(lambda tensor: tensor.to(device, non_blocking=True))

    def map(self, change: Callable[[Tensor], Tensor]) -> "Batch":
        controls, pixels, *plan = (None if part is None else change(part) for part in (*self[:2], *self.plan))
        return Batch(controls, pixels, BatchPlan(*plan))  # type: ignore[arg-type]


class Feed:
    def __init__(
        self, images: Images, augment: AugmentSettings, schedule: Schedule, seed: int, compute: Compute
    ) -> None:
        self._images = images
        self._schedule = schedule
        self._on_card = compute.device.type == "cuda"
        self.resident = _upload(images, compute.device) if self._on_card else None
        self._planner = BatchPlanner(
            images,
            augment,
            schedule.batch,
            seed,
            part=slice(compute.rank, None, compute.processes),
            resident=self.resident is not None,
            # On a card each length costs a capture, and padding costs next to nothing.
            coarse_padding=self._on_card,
        )

    def batches(self, steps: range) -> Iterator[Batch]:
        if self._on_card:
            yield from thread_map(lambda step: self._batch(step, *self._plan(step)), steps, _FEEDING_THREADS)
            return
        # On a CPU a thread would take a core from training, so the system is asked to read one step ahead.
        coming = self._plan(steps.start)
        for step in steps:
            planned, coming = coming, self._plan(step + 1)
            self._images.prefetch(coming[1])
            yield self._batch(step, *planned)

    def _plan(self, step: int) -> tuple[BatchPlan, Indices]:
        return self._planner.plan(step, mosaic=self._schedule.mosaic(step))

    def _batch(self, step: int, plan: BatchPlan, cells: Indices) -> Batch:
        schedule = self._schedule
        controls = [schedule.rate(step), schedule.progress(step), schedule.averaging_weight(step)]
        pixels = torch.from_numpy(self._images.read(cells)) if self.resident is None else None
        batch = Batch(torch.tensor(controls), pixels, plan)
        return batch.map(Tensor.pin_memory) if self._on_card else batch


def _upload(images: Images, device: torch.device) -> Tensor | None:
    free, _ = torch.cuda.mem_get_info(device)
    if len(images) * images.bytes_each > _RESIDENT_SHARE_OF_CARD * free:
        return None
    pixels = torch.empty(len(images), images.height, images.width, 3, dtype=torch.uint8, device=device)
    for part, chunk in zip(pixels.split(_UPLOADED_AT_ONCE), images.in_chunks(_UPLOADED_AT_ONCE), strict=True):
        part.copy_(torch.from_numpy(chunk))
    return pixels
