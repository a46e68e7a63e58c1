"""How far mAP50-95 would move with other test photos, from resampling whole groups of them.

Photos of one group are copies or neighbours, and resampling them singly would make the intervals too narrow.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse, special

from espalier.evaluation.metrics import OVERLAPS, Matches, Outcomes

RESAMPLES = 1000
CONFIDENCE = 0.95

# Detections between two points of the curve count as tied, which makes the work independent of their number.
_CURVE_POINTS = 200


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Bootstrap:
    """Every model is scored on the same resamples, so their differences are paired."""

    def __init__(self, groups: ArrayLike, boxes: ArrayLike) -> None:
        """From each photo's group, and its number of labels."""
        _, self._group_of = np.unique(groups, return_inverse=True)
        sizes = np.bincount(self._group_of, np.asarray(boxes))
        self.labelled_groups = int(np.count_nonzero(sizes))
        # Kish's count: a few large groups among small ones carry the evidence of only a few.
        self._effective_groups = max(2.0, float(sizes.sum() ** 2 / np.square(sizes).sum()))
        draws = np.random.default_rng(0).multinomial(len(sizes), np.full(len(sizes), 1 / len(sizes)), RESAMPLES)
        self._weights = np.ascontiguousarray(draws.T, np.float32)

    def resampled(self, matches: Matches, only: list[str] | None = None) -> NDArray[np.float64]:
        """mAP50-95 in each resample, over the classes that it holds."""
        labels = matches.label_counts.T.astype(np.float32) @ self._membership() @ self._weights
        chosen = [n for n, name in enumerate(matches.classes) if only is None or name in only]
        totals = np.sum([self._precision(matches.outcomes[n], labels[n]) for n in chosen], axis=0)
        present = np.count_nonzero(labels[chosen], axis=0)
        return np.asarray(totals[present > 0] / present[present > 0])

    def around(self, value: float, resampled: NDArray[np.float64]) -> Estimate:
        """Student's interval. The percentiles of the resamples would be too narrow with few groups."""
        groups = self._effective_groups
        reach = special.stdtrit(groups - 1, (1 + CONFIDENCE) / 2) * resampled.std() * np.sqrt(groups / (groups - 1))
        return Estimate(value, float(value - reach), float(value + reach))

    def _membership(self) -> sparse.csr_array:
        photos = len(self._group_of)
        return sparse.csr_array((np.ones(photos, np.float32), (np.arange(photos), self._group_of)))

    def _precision(self, outcomes: Outcomes, labels: NDArray[np.float32]) -> NDArray[np.float64]:
        """One class's average precision in each resample."""
        places = np.flatnonzero(outcomes.right.any(axis=0))
        if not len(places):
            return np.zeros(RESAMPLES)
        ends = np.unique(places[np.linspace(0, len(places) - 1, _CURVE_POINTS).round().astype(int)])
        kept = np.arange(ends[-1] + 1)
        point, group = np.searchsorted(ends, kept), self._group_of[outcomes.photos[kept]]

        def by_point(rows: NDArray[np.bool_] | slice) -> NDArray[np.float32]:
            ones = np.ones(len(point[rows]), np.float32)
            table = sparse.csr_array((ones, (point[rows], group[rows])), (len(ends), len(self._weights)))
            return np.asarray(table @ self._weights)

        reports, area = by_point(slice(None)).cumsum(axis=0).clip(min=1), np.zeros(RESAMPLES)
        for right in outcomes.right:
            hits = by_point(right[kept])
            envelope = np.maximum.accumulate((hits.cumsum(axis=0) / reports)[::-1], axis=0)[::-1]
            area += (hits * envelope).sum(axis=0)
        return np.asarray(area / OVERLAPS / labels.clip(min=1))
