"""How long a detector's exported network takes on this machine."""

import time
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np

from espalier.models.detector import Detector
from espalier.models.export import to_onnx
from espalier_edge.hardware import usable_cores
from espalier_edge.runtimes import ONNX_FILE, RUNTIMES, RuntimeName

Network = Callable[[], object]

_TURNS, _TURN_SECONDS = 7, 0.025


def networks_of(detector: Detector, width: int, height: int, *runtimes: RuntimeName) -> list[Network]:
    files, pixels = {ONNX_FILE: to_onnx(detector, width, height)}, np.zeros((height, width, 3), np.uint8)
    return [partial(RUNTIMES[name](files.__getitem__, usable_cores()), pixels) for name in runtimes]


def milliseconds_of(network: Network) -> float:
    """In its quickest turn, as other work can only slow it."""
    return min(_turn(network) for _ in range(2 * _TURNS))


def share_of(network: Network, reference: Network) -> float:
    """Its time as a share of the reference's. They take turns, so a busy machine slows both alike."""
    return median(_turn(network) / _turn(reference) for _ in range(_TURNS))


def _turn(network: Network) -> float:
    network()  # the last one's threads and caches are still in the way
    runs, started = 0, time.perf_counter()
    while (spent := time.perf_counter() - started) < _TURN_SECONDS:
        network()
        runs += 1
    return 1000 * spent / runs
