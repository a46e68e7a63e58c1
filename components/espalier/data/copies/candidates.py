"""Proposes pairs of photos that may show the same thing, in time and memory that grow in line with their number."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dctn
from scipy.spatial import KDTree

from espalier.data.copies.signature import GLIMPSE_SIDE, WORKING_SIDE
from espalier.data.dataset import Indices
from espalier_edge.photos import Pixels
from espalier_edge.views import Floats

_HASH_TABLES = 16
_STEADY_BITS = 48
_MOST_DIFFERING_BITS = 13
# A code that more photos share is the fixed background's.
_LARGEST_BUCKET = 12
_PAIRS_PER_PHOTO = 6
LOOK_ALIKES = 4
_LEAST_LIKENESS = 0.65
_PAIRS_AT_ONCE = 2**14
_MATCHES_AT_ONCE = 2**18
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class SharedLandmarks(NamedTuple):
    first: int
    second: int
    mirrored: bool
    first_xy: Floats
    second_xy: Floats


class LookAlike(NamedTuple):
    first: int
    second: int
    symmetry: int  # indexes `symmetries`: how the second must be flipped to match the first


def sharing_landmarks(landmarks: NDArray[np.void], owners: NDArray[np.int32]) -> Iterator[SharedLandmarks]:
    """Pairs with landmarks that are alike and lie alike. `owners` is each landmark's photo, in rising order."""
    partners = _partners(np.ascontiguousarray(landmarks["code"]), owners)
    cuts = np.unique(np.searchsorted(owners, owners[::_MATCHES_AT_ONCE]))
    for start, end in zip(cuts, [*cuts[1:], len(owners)], strict=False):
        ours = start + np.flatnonzero(partners[start:end] >= 0)
        yield from _agreeing(landmarks[ours], landmarks[partners[ours]], owners[ours], owners[partners[ours]])


def _partners(codes: NDArray[np.uint64], owners: NDArray[np.int32]) -> NDArray[np.int32]:
    """For each code, the nearest in a later photo, or -1. Codes meet when a random choice of their bits is equal."""
    partners = np.full(len(codes), -1, np.int32)
    distances = np.full(len(codes), _MOST_DIFFERING_BITS + 1, np.uint8)
    place_bits = len(codes).bit_length()
    table, place_mask = np.empty_like(codes), np.uint64((1 << place_bits) - 1)
    random = np.random.default_rng(0)
    for _ in range(_HASH_TABLES):
        mask = np.uint64(sum(1 << int(bit) for bit in random.permutation(_STEADY_BITS)[: max(16, place_bits + 3)]))
        # With its place in the low bits, a plain sort orders the codes, several times quicker than an argsort.
        np.bitwise_and(codes, mask, out=table)
        table *= _MIXER
        table &= ~place_mask
        table |= np.arange(len(codes), dtype=np.uint32)
        table.sort()
        places = table.astype(np.int32) & np.int32(place_mask)
        table >>= place_bits
        # In parts, to bound memory: among photos of one scene, most codes meet another.
        for gap, start in product((1, 2, 3), range(0, len(table), _MATCHES_AT_ONCE)):
            part = table[start : start + _MATCHES_AT_ONCE + gap]
            met = start + np.flatnonzero(part[:-gap] == part[gap:])
            low, high = (
                np.maximum(met - _LARGEST_BUCKET // 2, 0),
                np.minimum(met + _LARGEST_BUCKET // 2, len(table) - 1),
            )
            met = met[table[low] != table[high]] if len(table) > _LARGEST_BUCKET else met
            ours, theirs = places[met], places[met + gap]
            distance = np.bitwise_count(codes[ours] ^ codes[theirs])
            nearer = (distance < distances[ours]) & (owners[ours] != owners[theirs])
            partners[ours[nearer]], distances[ours[nearer]] = theirs[nearer], distance[nearer]
    return partners


def _agreeing(
    ours: NDArray[np.void], theirs: NDArray[np.void], first: NDArray[np.int32], second: NDArray[np.int32]
) -> Iterator[SharedLandmarks]:
    """Two matches agree if the line between them turns as the landmarks do, and keeps about its length."""
    mirrored = ours["mirrored"] ^ theirs["mirrored"]
    turn = np.where(mirrored, ours["angle"] - (128 - theirs["angle"]), ours["angle"] - theirs["angle"])
    pair = (first.astype(np.int64) << 31 | second) << 1 | mirrored
    order = np.lexsort((turn + np.uint8(32), pair))
    ours, theirs, pair, turn, mirrored = ours[order], theirs[order], pair[order], turn[order], mirrored[order]
    our_xy = ours["x"] + np.complex64(1j) * ours["y"]
    their_xy = np.where(mirrored, WORKING_SIDE - 1 - theirs["x"], theirs["x"]) + np.complex64(1j) * theirs["y"]

    our_step, their_step = np.diff(our_xy), np.diff(their_xy) * np.exp(1j * math.pi / 128 * turn[1:])
    agrees = (np.diff(pair) == 0) & (np.abs(our_step) > 6) & (np.abs(our_step - their_step) < 0.3 * np.abs(our_step))
    pairs, votes = np.unique(pair[1:][agrees], return_counts=True)
    pairs = pairs[np.lexsort((-votes, pairs >> 32))]
    pairs = pairs[np.arange(len(pairs)) - np.searchsorted(pairs >> 32, pairs >> 32) < _PAIRS_PER_PHOTO]

    our_points, their_points = (np.stack([side["x"], side["y"]], 1).astype(np.float32) for side in (ours, theirs))
    starts, ends = np.searchsorted(pair, pairs), np.searchsorted(pair, pairs, "right")
    for key, start, end in zip(pairs.tolist(), starts, ends, strict=True):
        yield SharedLandmarks(
            key >> 32, key >> 1 & (2**31 - 1), bool(key & 1), our_points[start:end], their_points[start:end]
        )


def symmetries(squares: Floats) -> Iterator[Floats]:
    """Bit 0 of the position flips x, bit 1 flips y, and bit 2 then swaps the axes."""
    for symmetry in range(8):
        flipped = squares[..., :: -1 if symmetry & 2 else 1, :: -1 if symmetry & 1 else 1]
        yield flipped.swapaxes(-1, -2) if symmetry & 4 else flipped


def looking_alike(glimpses: Pixels) -> Iterator[LookAlike]:
    """Pairs that look the same as a whole, the most alike first: this finds photos too plain to have landmarks."""
    if len(glimpses) < 2:
        return
    unit = glimpses.astype(np.float32)
    unit -= unit.mean(axis=(1, 2), keepdims=True)
    unit /= np.linalg.norm(unit, axis=(1, 2), keepdims=True) + 1e-3
    pairs = _nearest(unit)
    likeness = np.concatenate(
        [
            np.stack([np.einsum("nyx,nyx->n", unit[some[:, 0]], view) for view in symmetries(unit[some[:, 1]])], 1)
            for some in np.array_split(pairs, math.ceil(len(pairs) / _PAIRS_AT_ONCE))
        ]
    )
    best = likeness.max(axis=1)
    for n in np.argsort(-best, kind="stable")[: (best >= _LEAST_LIKENESS).sum()]:
        yield LookAlike(int(pairs[n, 0]), int(pairs[n, 1]), int(likeness[n].argmax()))


def _nearest(unit: Floats) -> Indices:
    """Neighbours by the sizes of their slowest cosine waves, which no flip or quarter turn changes."""
    sizes = np.abs(dctn(unit, axes=(1, 2), norm="ortho")[:, : GLIMPSE_SIDE // 4, : GLIMPSE_SIDE // 4])
    rows, columns = np.triu_indices(GLIMPSE_SIDE // 4)
    swapped = sizes.swapaxes(1, 2)
    points = np.hstack([np.maximum(sizes, swapped)[:, rows, columns], np.minimum(sizes, swapped)[:, rows, columns]])
    _, neighbours = KDTree(points).query(points, min(LOOK_ALIKES + 1, len(unit)), eps=2)
    pairs = np.stack(np.broadcast_arrays(np.arange(len(unit))[:, None], neighbours), 2).reshape(-1, 2)
    return np.asarray(np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1), axis=0), np.intp)
