"""Runs the previous model beside a new one on some of the line's frames, off the requests' path."""

import statistics
import threading
import time
from collections import deque
from contextlib import suppress

from espalier_edge.agent.protocol import Comparison
from espalier_edge.predictor import Frame, Predictor

_SHARE_OF_TIME = 0.2
_TIMES_KEPT = 200


class Shadow:
    def __init__(self, new: Predictor, old: Predictor) -> None:
        self._models = new, old
        self._times = [deque[float](maxlen=_TIMES_KEPT) for _ in self._models]
        self._idle, self._rested_at = threading.Lock(), 0.0
        self.comparison = Comparison()

    def offer(self, frame: Frame) -> None:
        if time.monotonic() >= self._rested_at and self._idle.acquire(blocking=False):
            threading.Thread(target=self._compare, args=(frame,), daemon=True).start()

    def _compare(self, frame: Frame) -> None:
        began = time.monotonic()
        # The new model's errors are counted where it serves, and the old one's say nothing of it.
        with suppress(Exception):
            counts = []
            for model, times in zip(self._models, self._times, strict=True):
                photo, started = model.decode(frame), time.perf_counter()
                counts.append(model.predict(photo).counts)
                times.append(1000 * (time.perf_counter() - started))
            new_ms, old_ms = map(statistics.median, self._times)
            self.comparison = self.comparison.with_frame(*counts).model_copy(
                update={"new_ms": new_ms, "old_ms": old_ms}
            )
        self._rested_at = began + (time.monotonic() - began) / _SHARE_OF_TIME
        self._idle.release()
