"""Joins what overlapping tiles found into detections on the whole photo, each object once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from espalier_edge.boxes import Detections, areas, intersections, overlaps
from espalier_edge.views import Floats, View

# A box that ends this near a tile's inner edge, as a share of the tile, may be cut by it.
_EDGE_SHARE = 0.01
_SAME_OBJECT_IOU = 0.5
# Only a piece with this share of the best piece's score may shape the joined box.
_CREDIBLE_SHARE = 0.5


def join_tiles(per_tile: Sequence[Detections], views: Sequence[View]) -> Detections:
    windows = np.array([view.window_xyxy for view in views], np.float32)
    touching = intersections(windows, windows) > 0
    np.fill_diagonal(touching, False)
    tiles, cut = [], []
    for found, window, near in zip(per_tile, windows, touching, strict=True):
        sides = _cut_sides(found.xyxy, window, windows[near])
        needed = ~_seen_better(found.xyxy, sides, window, windows[near])
        tiles.append(found[needed])
        cut.append(sides[needed].any(axis=1))

    starts = np.cumsum([0, *map(len, tiles)])
    pairs = [
        _same_objects(tiles[first], tiles[second], windows[[first, second]]) + starts[[first, second]]
        for first, second in np.argwhere(np.triu(touching))
    ]
    pieces = Detections.joined(tiles)
    return _merged(pieces, np.concatenate(cut), _connected(len(pieces), np.vstack([np.empty((0, 2), int), *pairs])))


def _margin(window: Floats) -> float:
    return _EDGE_SHARE * float((window[2:] - window[:2]).max())


def _cut_sides(xyxy: Floats, window: Floats, neighbours: Floats) -> NDArray[np.bool_]:
    """For each box's left, top, right and bottom: whether it lies on an edge that the photo goes on beyond."""
    inner = np.hstack([neighbours[:, :2] < window[:2], neighbours[:, 2:] > window[2:]]).any(axis=0)
    return np.asarray((np.abs(xyxy - window) <= _margin(window)) & inner)


def _seen_better(xyxy: Floats, cut_sides: NDArray[np.bool_], window: Floats, neighbours: Floats) -> NDArray[np.bool_]:
    """Cut boxes that a neighbour holds with room to spare, or at least with no side cut that is not cut here."""
    outward = np.array([-1, -1, 1, 1], np.float32)
    room = (neighbours - xyxy[:, None]) * outward > _margin(window)
    gain = (neighbours - window) * outward
    better = np.asarray((room | (gain >= 0)).all(axis=2) & (cut_sides[:, None] & (gain > 0)).any(axis=2))
    return np.asarray(better.any(axis=1))


def _same_objects(first: Detections, second: Detections, windows: Floats) -> NDArray[np.intp]:
    """Pairs that are each other's best match within the strip that both tiles see."""
    low, high = np.tile(windows[:, :2].max(axis=0), 2), np.tile(windows[:, 2:].min(axis=0), 2)
    ours, theirs = first.xyxy.clip(low, high), second.xyxy.clip(low, high)
    rows, columns = np.flatnonzero(areas(ours)), np.flatnonzero(areas(theirs))
    if not (len(rows) and len(columns)):
        return np.empty((0, 2), np.intp)
    iou = overlaps(ours[rows], theirs[columns])
    alike = (iou >= _SAME_OBJECT_IOU) & (first.class_ids[rows, None] == second.class_ids[columns])
    # Scores count too, so that a sure box pairs with the other tile's sure box and not with a faint repeat.
    fit = alike * iou * first.scores[rows, None] * second.scores[columns]
    best = fit.argmax(axis=1)
    mutual = (fit.argmax(axis=0)[best] == np.arange(len(rows))) & (fit.max(axis=1) > 0)
    return np.stack([rows[mutual], columns[best[mutual]]], axis=1)


def _connected(count: int, pairs: NDArray[np.intp]) -> NDArray[np.intp]:
    """Each piece's object: the lowest number that it is linked to, however indirectly."""
    objects = np.arange(count)
    while (objects[pairs[:, 0]] != objects[pairs[:, 1]]).any():
        np.minimum.at(objects, pairs.ravel(), objects[pairs].min(axis=1).repeat(2))
    return objects


def _merged(pieces: Detections, cut: NDArray[np.bool_], objects: NDArray[np.intp]) -> Detections:
    """An object has its best piece's score, and the box of its best whole piece or else of all its pieces."""
    xyxy, leads = pieces.xyxy.copy(), np.ones(len(pieces), bool)
    for number in np.flatnonzero(np.bincount(objects) > 1):
        (members,) = np.nonzero(objects == number)
        members = members[np.argsort(-pieces.scores[members], kind="stable")]
        credible = members[pieces.scores[members] >= _CREDIBLE_SHARE * pieces.scores[members[0]]]
        whole = credible[~cut[credible]]
        boxes = pieces.xyxy[whole[:1] if len(whole) else credible]
        xyxy[members[0]] = *boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)
        leads[members[1:]] = False
    merged = Detections(xyxy, pieces.scores, pieces.class_ids, pieces.capped)[leads]
    return merged[np.argsort(-merged.scores, kind="stable")]
