"""Times bundles from a decoded photo to boxes, and finds the runtime that is fastest here."""

import time
from collections.abc import Sequence
from typing import Annotated, TypedDict

import numpy as np
from pydantic import Field

from espalier_edge.bundle import Bundle
from espalier_edge.errors import InputError
from espalier_edge.hardware import processor_name
from espalier_edge.photos import Photo
from espalier_edge.predictor import Predictor
from espalier_edge.runtimes import RUNTIMES, RuntimeName, is_installed

_LEAST_ROUNDS = 3
_SECONDS_EACH = 0.5
_PHOTOS_TO_CHOOSE = 3


class Latency(TypedDict):
    median_ms: Annotated[float, Field(gt=0, allow_inf_nan=False)]
    p95_ms: float
    processor: str
    runtime: RuntimeName
    runtime_version: str
    threads: int


def where_measured(latency: Latency) -> str:
    return f"{latency['processor']}, {latency['threads']} threads, {latency['runtime']} {latency['runtime_version']}"


def in_turns(predictors: Sequence[Predictor], photos: Sequence[Sequence[Photo]], seconds: float) -> list[Latency]:
    """Each has its own photos, and about this long. They take turns, so that a busy moment slows all of them alike."""
    times: list[list[float]] = [[] for _ in predictors]
    rounds, deadline = 0, time.perf_counter() + seconds * len(predictors)
    while rounds < _LEAST_ROUNDS or time.perf_counter() < deadline:
        for predictor, own_photos, own_times in zip(predictors, photos, times, strict=True):
            predictor.detect(own_photos[0])  # the last one's threads and caches are still in the way
            for photo in own_photos:
                started = time.perf_counter()
                predictor.detect(photo)
                own_times.append(1000 * (time.perf_counter() - started))
        rounds += 1
    return [
        Latency(
            median_ms=round(float(np.median(own)), 3),
            p95_ms=round(float(np.quantile(own, 0.95)), 3),
            processor=processor_name(),
            runtime=predictor.runtime_name,
            runtime_version=predictor.runtime.version,
            threads=predictor.threads,
        )
        for predictor, own in zip(predictors, times, strict=True)
    ]


def usable_runtimes(bundle: Bundle) -> list[RuntimeName]:
    return [name for name in RUNTIMES if name not in bundle.manifest.unsupported and is_installed(name)]


def working_predictors(bundle: Bundle, threads: int | None = None, only: RuntimeName | None = None) -> list[Predictor]:
    """One for each installed runtime that passes the bundle's self-test."""
    bundle.verify()
    working, faults = [], []
    for name in [only] if only else usable_runtimes(bundle):
        try:
            predictor = Predictor(bundle, threads, name)
            if predictor.passes_self_test():
                working.append(predictor)
            else:
                faults.append(f"{name} does not give the expected boxes for its self-test photo")
        except InputError:
            raise
        except Exception as error:  # each library has errors of its own
            faults.append(f"{name} cannot run it ({str(error).strip().partition(chr(10))[0]})")
    if not working:
        raise InputError(
            f"{bundle.path} cannot be used here: {'; '.join(faults) or 'none of its runtimes is installed'}. "
            "Copy the bundle again, or install the runtime version in its lineage."
        )
    return working


def fastest_predictor(bundle: Bundle, threads: int | None = None, only: RuntimeName | None = None) -> Predictor:
    predictors = working_predictors(bundle, threads, only)
    if len(predictors) == 1:
        return predictors[0]
    timed = in_turns(predictors, [[predictors[0].self_test_photo] * _PHOTOS_TO_CHOOSE] * len(predictors), 0)
    return predictors[int(np.argmin([latency["median_ms"] for latency in timed]))]


def measure(
    per_bundle: Sequence[Sequence[Predictor]], photos: Sequence[bytes], seconds: float = _SECONDS_EACH
) -> list[list[Latency]]:
    """For each bundle's predictors: their latencies, the fastest first."""
    decoded = [[own[0].decode(data) for data in photos] for own in per_bundle]
    timed = iter(
        in_turns(
            [predictor for own in per_bundle for predictor in own],
            [pictures for own, pictures in zip(per_bundle, decoded, strict=True) for _ in own],
            seconds,
        )
    )
    return [sorted((next(timed) for _ in own), key=lambda latency: latency["median_ms"]) for own in per_bundle]
