"""A whole step: one augmented batch, from which one detector learns, or several side by side."""

import importlib.util
import os
import shutil
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from itertools import zip_longest

import torch
from torch import Tensor

from espalier.console import console
from espalier.models.detector import Detector
from espalier.training.added_term import AddedTerm
from espalier.training.assigner import Labels
from espalier.training.batches import render
from espalier.training.capture import Captured
from espalier.training.device import Compute
from espalier.training.feed import Batch, Feed
from espalier.training.images import Images
from espalier.training.learner import LEARNED_TERMS, Learner
from espalier.training.schedule import schedule_for
from espalier.training.settings import AugmentSettings, TrainSettings

# Compiling takes minutes, and saves a few milliseconds a step.
_STEPS_THAT_REPAY_COMPILING = 50_000
# Enough to keep a card busy. Each holds its batch in pinned memory until the card has taken it.
_MOST_STEPS_IN_FLIGHT = 3


class Trainer:
    def __init__(
        self,
        detectors: list[Detector],
        images: Images,
        settings: TrainSettings,
        augment: AugmentSettings,
        added_terms: Sequence[AddedTerm | None] = (),
        length: float = 1,
    ) -> None:
        """`added_terms` go with the detectors, in order. `length` multiplies the steps that the settings ask for."""
        self.compute = compute = Compute.chosen_by(settings)
        compute.claim()
        size, on_card = (images.width, images.height), compute.device.type == "cuda"
        self.settings = settings = settings.suited_to(detectors[0].design.family, on_card)
        self.schedule = schedule_for(settings, detectors, size, len(images), compute, length)
        compiled = settings.compile
        if compiled is None:
            compiled = on_card and self.schedule.steps >= _STEPS_THAT_REPAY_COMPILING and _can_compile()

        self._compiled = compiled
        self.learners = [
            Learner(detector, added, size, settings, compute, compiled)
            for detector, added in zip_longest(detectors, added_terms)
        ]
        self.loss_totals = torch.zeros(len(detectors), len(LEARNED_TERMS), device=compute.device)
        augment = augment.suited_to(detectors[0].design.family, self.schedule.steps * self.schedule.batch / len(images))
        self._feed = Feed(images, augment, self.schedule, settings.seed, compute)
        self._render: Callable[..., Tensor] = torch.compile(render, dynamic=False) if compiled and on_card else render
        self._streams = [torch.cuda.Stream(compute.device) for _ in detectors] if on_card and len(detectors) > 1 else []
        self.captured = None
        if on_card and settings.capture and compute.processes == 1:
            self.captured = Captured(self.step, compute.device)
        elif on_card and settings.capture:
            console.print("With several processes, steps are not captured in CUDA graphs.")

    def run(self, steps: range) -> Iterator[int]:
        """Take these steps, yielding how many of the run's are done after each."""
        in_flight = deque[torch.cuda.Event]()
        for step, batch in zip(steps, self._feed.batches(steps), strict=True):
            if step in (steps.start, 1):
                for learner in self.learners:
                    learner.prepare_for(step)
            if step == 0:
                # Its normalisation differs from every later step's, and is not worth compiling or capturing.
                with torch.compiler.set_stance("force_eager") if self._compiled else nullcontext():
                    self.step(batch.to(self.compute.device))
            elif self.captured:
                self.captured(batch)
            else:
                self.step(batch.to(self.compute.device))
            if self.compute.device.type == "cuda":
                in_flight.append(torch.cuda.current_stream().record_event())
                if len(in_flight) > _MOST_STEPS_IN_FLIGHT:
                    in_flight.popleft().synchronize()
            yield step + 1

    def step(self, batch: Batch) -> None:
        """The same operations every time, given the same label length: that is what lets it be captured."""
        images = self._render(self._feed.resident if batch.pixels is None else batch.pixels, batch.plan)
        labels = Labels(batch.plan.xyxy, batch.plan.class_ids)
        if not self._streams:
            for learner, total in zip(self.learners, self.loss_totals, strict=True):
                total += learner.learn(images, labels, batch.controls)
            return
        # A small detector leaves most of a card idle, so each has a stream of its own.
        shared = torch.cuda.current_stream()
        for learner, total, stream in zip(self.learners, self.loss_totals, self._streams, strict=True):
            stream.wait_stream(shared)
            with torch.cuda.stream(stream):
                total += learner.learn(images, labels, batch.controls)
        for stream in self._streams:
            shared.wait_stream(stream)


def _can_compile() -> bool:
    """Slim images have torch but no C compiler, which Triton needs."""
    return bool(importlib.util.find_spec("triton") and any(map(shutil.which, (os.environ.get("CC", "gcc"), "clang"))))
