"""Finds the links between photos that their pixels prove."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from espalier.data.copies.candidates import LOOK_ALIKES, LookAlike, SharedLandmarks, looking_alike, sharing_landmarks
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

    @lru_cache(_THUMBNAILS_KEPT)
    def thumbnail(photo: int) -> Thumbnail:
        return Thumbnail(signature_of(photo).thumbnail, relative_boxes_of(photo))

    matches, matched = [], set()
    joined, copies = DisjointSet(range(count)), DisjointSet(range(count))
    photos, in_question = list(range(count)), set(range(count))
    while in_question:
        for candidate in _candidates(photos, signature_of):
            first, second = photos[candidate.first], photos[candidate.second]
            if in_question.isdisjoint((first, second)) or joined.connected(first, second) or (first, second) in matched:
                continue
            if likeness := compare(thumbnail(first), thumbnail(second), candidate):
                matches.append(Match(first, second, likeness))
                matched.add((first, second))
                if likeness.certain:
                    joined.merge(first, second)
                if likeness.certain and likeness.whole_frame:
                    copies.merge(first, second)
        # Many copies of a photo are all each other's nearest. One stands for them, and the search runs again.
        standing = Counter(copies[photo] for photo in photos)
        photos = sorted(standing)
        in_question = {photo for photo in photos if standing[photo] > LOOK_ALIKES}
    return matches


def _candidates(photos: list[int], signature_of: Callable[[int], Signature]) -> Iterator[SharedLandmarks | LookAlike]:
    """By position in `photos`."""
    packed, lengths = bytearray(), []
    glimpses = np.empty((len(photos), GLIMPSE_SIDE, GLIMPSE_SIDE), np.uint8)
    for position, photo in enumerate(photos):
        own, glimpses[position], _ = signature_of(photo)
        packed += own.tobytes()
        lengths.append(len(own))
    owners = np.repeat(np.arange(len(photos), dtype=np.int32), lengths)
    yield from sharing_landmarks(np.frombuffer(packed, LANDMARK), owners)
    del packed, owners
    yield from looking_alike(glimpses)
