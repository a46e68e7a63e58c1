"""Deals groups of photos to train, val and test, keeping the shares of photos and of each class."""

import numpy as np
from numpy.typing import NDArray

from espalier.data.dataset import Indices

FREE = -1
# A supplied split keeps its groups while it stays within this much of the asked share.
_SLACK = 0.04


def deal(contents: NDArray[np.float64], fixed: Indices, wished: Indices, shares: tuple[float, ...]) -> Indices:
    """Each group's split. A row of `contents` is a group's photos, then its boxes of each class.

    `fixed` groups stay. A `wished` split is granted if there is room. The rows' order breaks ties.
    """
    target = np.array(shares)
    portions = contents / contents.sum(axis=0).clip(min=1)
    splits = fixed.copy()
    filled = np.stack([portions[splits == split].sum(axis=0) for split in range(len(shares))])

    def put(group: np.intp, split: int) -> None:
        splits[group] = split
        filled[split] += portions[group]

    for group in np.flatnonzero((fixed == FREE) & (wished != FREE)):
        if filled[wished[group], 0] + portions[group, 0] <= target[wished[group]] + _SLACK:
            put(group, wished[group])

    # The share of photos counts for twice all the classes together.
    weights = np.array([2.0 * max(1, contents.shape[1] - 1)] + [1.0] * (contents.shape[1] - 1))
    # Large groups and those that hold much of a rare class go first, while there is room to balance them.
    (free,) = np.nonzero(splits == FREE)
    for group in free[np.argsort(-portions[free].max(axis=1), kind="stable")]:
        portion = portions[group]
        # How much this group would add to each split's squared distance from its share.
        put(group, int((((2 * filled + portion) @ (weights * portion)) / target).argmin()))

    _fill_empty_splits(splits, contents, movable=fixed == FREE, count=len(shares))
    return splits


def _fill_empty_splits(splits: Indices, contents: NDArray[np.float64], movable: NDArray[np.bool_], count: int) -> None:
    """With few groups, balance alone can leave a split without a box."""
    labelled = contents[:, 1:].any(axis=1)
    for split in range(count):
        held = np.bincount(splits[labelled], minlength=count)
        (spare,) = np.nonzero(labelled & movable & (held[splits] > 1))
        if not held[split] and len(spare):
            splits[spare[contents[spare, 0].argmin()]] = split
