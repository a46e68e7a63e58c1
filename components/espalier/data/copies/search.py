"""Finds the links between photos that their pixels prove."""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from espalier.data.copies.candidates import LookAlike, SharedLandmarks, looking_alike, sharing_landmarks
from espalier.data.copies.comparison import Likeness, Thumbnail, compare
from espalier.data.copies.signature import GLIMPSE_SIDE, LANDMARK, Signature
from espalier_edge.views import Floats

_THUMBNAILS_KEPT = 256


class Match(NamedTuple):
    first: int
    second: int
    likeness: Likeness


def find_matches(
    count: int, signature_of: Callable[[int], Signature], relative_boxes_of: Callable[[int], Floats]
) -> list[Match]:
    """Enough matches to connect all that belong together, though not every pair that would match."""
    packed, lengths = bytearray(), []
    glimpses = np.empty((count, GLIMPSE_SIDE, GLIMPSE_SIDE), np.uint8)
    for photo in range(count):
        own, glimpses[photo], _ = signature_of(photo)
        packed += own.tobytes()
        lengths.append(len(own))
    owners = np.repeat(np.arange(count, dtype=np.int32), lengths)

    @lru_cache(_THUMBNAILS_KEPT)
    def thumbnail(photo: int) -> Thumbnail:
        return Thumbnail(signature_of(photo).thumbnail, relative_boxes_of(photo))

    matches, joined, matched = [], DisjointSet(range(count)), set()
    candidates = chain[SharedLandmarks | LookAlike](
        sharing_landmarks(np.frombuffer(packed, LANDMARK), owners), looking_alike(glimpses)
    )
    for candidate in candidates:
        first, second = candidate.first, candidate.second
        if joined.connected(first, second) or (first, second) in matched:
            continue
        if likeness := compare(thumbnail(first), thumbnail(second), candidate):
            matches.append(Match(first, second, likeness))
            matched.add((first, second))
            if likeness.certain:
                joined.merge(first, second)
    return matches
