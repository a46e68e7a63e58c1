"""The model in service, and what it has seen. The server, the watcher and the agent share one."""

import logging
import statistics
import time
from collections import deque
from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from espalier_edge.doubts.keeping import Doubts
from espalier_edge.drift import Drift, traits_of
from espalier_edge.errors import InputError
from espalier_edge.latency import working_predictors
from espalier_edge.predictor import Frame, Prediction, Predictor

MAX_PIXELS = 50_000_000

_SECONDS_BETWEEN_DRIFT_SAMPLES = 0.1
_LATENCIES_KEPT = 200
_BUCKETS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5)

_log = logging.getLogger(__name__)


class NoModelError(RuntimeError):
    """An agent that has not been sent its first model yet."""


class Shift:
    """One model's time in service."""

    def __init__(self, predictor: Predictor, queued: bool) -> None:
        self.predictor = predictor
        self.when_busy = _on_one_core(predictor) if queued and predictor.threads > 1 else predictor
        self.drift = Drift(predictor.manifest.reference)
        self.frames = self.errors = self.errors_in_a_row = 0
        self.milliseconds = deque[float](maxlen=_LATENCIES_KEPT)

    def fault(self) -> str | None:
        """Runs the self-test."""
        try:
            passed = all(each.passes_self_test() for each in {self.predictor, self.when_busy})
            return None if passed else "its self-test photo gives other boxes"
        except Exception as error:  # each runtime has errors of its own
            return f"its self-test fails ({type(error).__name__})"

    def median_ms(self) -> float | None:
        return statistics.median(list(self.milliseconds)) if self.milliseconds else None


def _on_one_core(predictor: Predictor) -> Predictor:
    """When frames queue, one on each core is quicker than all cores on each."""
    try:
        return working_predictors(predictor.bundle, 1, predictor.runtime_name)[0]
    except InputError as error:
        _log.warning("Queued frames will share all cores, because the model fails on one. %s", error)
        return predictor


class Station:
    """`queued` says that frames can come several at once, as a server's do. That takes a second copy of the model."""

    def __init__(self, predictor: Predictor | None, doubts: Doubts | None = None, *, queued: bool = False) -> None:
        self._queued = queued
        self.shift = Shift(predictor, queued) if predictor else None
        self.on_frame: Callable[[Frame], None] = lambda _frame: None
        self._doubts, self._next_sample = doubts, 0.0
        self.metrics = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self._seconds = Histogram("espalier_frame_seconds", "From a photo to boxes", buckets=_BUCKETS, registry=own)
        self._errors = Counter("espalier_errors", "Frames on which the model failed", registry=own)
        self._capped = Counter("espalier_capped_frames", "Frames that hit the detection cap", registry=own)
        self._objects = Counter("espalier_objects", "Objects found", ["label"], registry=own)
        self._drift = Gauge("espalier_drift", "Distance from the bundle's reference, 0 to 1", ["aspect"], registry=own)
        self._model = Gauge("espalier_model", "The model in service", ["bundle", "runtime"], registry=own)

    def swap(self, predictor: Predictor) -> None:
        """Frames that are under way end on the model that they began with."""
        self.shift = Shift(predictor, self._queued)

    def on_duty(self) -> Shift:
        if not (shift := self.shift):
            raise NoModelError("No model has been installed yet.")
        return shift

    def inspect(self, frame: Frame, confidence: float | None = None, busy: bool = False) -> Prediction:
        shift, started = self.on_duty(), time.perf_counter()
        predictor = shift.when_busy if busy else shift.predictor
        photo = predictor.decode(frame, MAX_PIXELS)
        try:
            prediction = predictor.predict(photo, confidence)
        except Exception:
            shift.errors += 1
            shift.errors_in_a_row += 1
            self._errors.inc()
            raise
        now = time.perf_counter()
        shift.frames, shift.errors_in_a_row = shift.frames + 1, 0
        shift.milliseconds.append(1000 * (now - started))
        self._seconds.observe(now - started)
        self._capped.inc(prediction.capped)
        for label, count in prediction.counts.items():
            if count:
                self._objects.labels(label).inc(count)

        if confidence is None and now >= self._next_sample:
            self._next_sample = now + _SECONDS_BETWEEN_DRIFT_SAMPLES
            scores = [found.score for found in prediction.detections]
            shift.drift.see(traits_of(photo, predictor.manifest.framing, scores))
        if self._doubts:
            self._doubts.consider(frame, photo, predictor)
        self.on_frame(frame)
        return prediction

    def exposition(self) -> bytes:
        """In Prometheus' text format."""
        self._drift.clear()
        self._model.clear()
        if shift := self.shift:
            self._model.labels(shift.predictor.bundle.hash, shift.predictor.runtime_name).set(1)
            for aspect, distance in shift.drift.distances().items():
                self._drift.labels(aspect).set(distance)
        return generate_latest(self.metrics)
