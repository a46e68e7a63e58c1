"""Times bundles from a decoded photo to boxes."""

import time
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from espalier.data.examples import Example, spread
from espalier_edge.bundle import Bundle
from espalier_edge.hardware import processor_name
from espalier_edge.predictor import Predictor

_PHOTOS = 10
_LEAST_ROUNDS = 3
_SECONDS_EACH = 1.0


class Latency(TypedDict):
    median_ms: float
    p95_ms: float
    processor: str
    runtime: str
    threads: int


def measure(bundles: Sequence[Bundle], examples: Sequence[Example]) -> list[Latency]:
    """The bundles take turns, so that a busy moment on the machine slows all of them alike."""
    predictors = [Predictor(bundle) for bundle in bundles]
    encoded = [example.read() for example in spread(examples, _PHOTOS)]
    photos = [[bundle.manifest.framing.decode(data) for data in encoded] for bundle in bundles]
    rounds: list[NDArray[np.float64]] = []
    deadline = time.perf_counter() + _SECONDS_EACH * len(bundles)
    while len(rounds) <= _LEAST_ROUNDS or time.perf_counter() < deadline:
        seconds = np.empty((len(bundles), len(encoded)))
        for which, position in np.ndindex(seconds.shape):
            started = time.perf_counter()
            predictors[which].detect(photos[which][position])
            seconds[which, position] = time.perf_counter() - started
        rounds.append(seconds)

    # The first round only warms up.
    return [
        Latency(
            median_ms=round(float(np.median(milliseconds)), 3),
            p95_ms=round(float(np.quantile(milliseconds, 0.95)), 3),
            processor=processor_name(),
            runtime=predictor.runtime.name,
            threads=predictor.runtime.threads,
        )
        for predictor, milliseconds in zip(predictors, 1000 * np.hstack(rounds[1:]), strict=True)
    ]
