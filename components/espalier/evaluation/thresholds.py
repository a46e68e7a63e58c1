"""Each class's threshold, for the best F1 or for a recall target."""

import numpy as np
from numpy.typing import NDArray

from espalier.evaluation.metrics import Matches
from espalier.evaluation.settings import ThresholdSettings

CHOICES = np.arange(1, 96) / 100

# With fewer, a class's own best F1 is luck, and it takes the threshold that suits all classes together.
_LEAST_BOXES = 10


def fit_thresholds(matches: Matches, settings: ThresholdSettings) -> dict[str, float]:
    """Where even the lowest threshold misses a recall target, that is the one given."""
    labels = matches.label_counts.sum(axis=0)
    reports = np.array([np.searchsorted(-own.scores, -CHOICES.astype("f"), "right") for own in matches.outcomes])
    hits = np.array([np.append(0, own.right[0].cumsum())[n] for own, n in zip(matches.outcomes, reports, strict=True)])
    f1 = 2 * hits / (reports + labels[:, None]).clip(min=1)
    shared = _smoothed_best(2 * hits.sum(axis=0) / (reports.sum(axis=0) + labels.sum()))
    thresholds = {}
    for n, name in enumerate(matches.classes):
        if (target := settings.recall_of(name)) and labels[n]:
            thresholds[name] = float(CHOICES[hits[n] >= target * labels[n] - 1e-9].max(initial=CHOICES[0]))
        else:
            thresholds[name] = _smoothed_best(f1[n]) if labels[n] >= _LEAST_BOXES and f1[n].any() else shared
    return thresholds


def _smoothed_best(f1: NDArray[np.float64]) -> float:
    """So that luck picks no spike."""
    smoothed = np.convolve(np.pad(f1, 2, mode="edge"), np.ones(5), mode="valid")
    return round(float(np.median(CHOICES[smoothed >= smoothed.max() - 1e-9])), 3)
