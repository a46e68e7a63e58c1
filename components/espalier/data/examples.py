"""A labelled photo as training and scoring take it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from espalier_edge.views import Floats


@dataclass(frozen=True, slots=True)
class Example:
    """`read` gives the photo's encoded bytes; sizes and boxes are in upright pixels."""

    read: Callable[[], bytes]
    width: int
    height: int
    xyxy: Floats
    class_ids: NDArray[np.intp]


def spread[Item](examples: Sequence[Item], count: int) -> list[Item]:
    """At most `count` examples, evenly spaced, so that every part of the list is represented."""
    positions = np.linspace(0, len(examples) - 1, min(count, len(examples))).round().astype(int).tolist()
    return [examples[position] for position in positions]
