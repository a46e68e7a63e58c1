"""Replays a training step from a CUDA graph: one launch in place of thousands."""

import gc
from collections import Counter
from collections.abc import Callable

import torch

from espalier.console import console
from espalier.training.feed import Batch

# Real steps, run as usual: they make the optimiser's state, and let cuDNN and the compiler choose their kernels.
_STEPS_BEFORE_CAPTURE = 2


class Captured:
    """Each label length has a graph. They share one pool, which is safe as `step` leaves nothing in it to read."""

    def __init__(self, step: Callable[[Batch], None], device: torch.device) -> None:
        self._step = step
        self._device = device
        self._stream = torch.cuda.Stream(device)
        self._pool = torch.cuda.graph_pool_handle()
        self._graphs: dict[int, tuple[torch.cuda.CUDAGraph, Batch]] = {}
        self._seen = Counter[int]()
        self.works = True

    def __call__(self, batch: Batch) -> None:
        places = batch.plan.class_ids.shape[1]
        self._seen[places] += 1
        outside = torch.cuda.current_stream(self._device)
        self._stream.wait_stream(outside)
        with torch.cuda.stream(self._stream):
            if self.works and self._seen[places] == _STEPS_BEFORE_CAPTURE + 1:
                self._capture(places, batch)
            if places in self._graphs:
                graph, inputs = self._graphs[places]
                for target, source in zip(inputs.tensors(), batch.tensors(), strict=True):
                    target.copy_(source, non_blocking=True)
                graph.replay()
            else:
                self._step(batch.to(self._device))
        outside.wait_stream(self._stream)

    def _capture(self, places: int, batch: Batch) -> None:
        graph, inputs = torch.cuda.CUDAGraph(), batch.to(self._device)
        # Freeing another graph in the middle of a capture would spoil it.
        gc.collect()
        gc.disable()
        try:
            # Thread-local, because the feed's threads pin memory meanwhile.
            with torch.cuda.graph(graph, self._pool, self._stream, capture_error_mode="thread_local"):
                self._step(inputs)
        except RuntimeError as error:
            # Capturing runs nothing, so the weights are as they were.
            self.works = False
            self._graphs.clear()
            reason = str(error.__context__ or error).strip().partition("\n")[0]
            console.print(f"This model cannot be captured in a CUDA graph, and trains more slowly without: {reason}")
        else:
            self._graphs[places] = graph, inputs
        finally:
            gc.enable()
