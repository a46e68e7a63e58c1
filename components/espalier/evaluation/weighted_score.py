"""ADL-YOLO's weighted score. It ranks the rows of one table, and means nothing outside it."""

from collections.abc import Mapping, Sequence

import numpy as np

WEIGHTS = {
    "precision": 0.1,
    "recall": 0.1,
    "map50": 0.2,
    "map50_95": 0.25,
    "fps": 0.2,
    "megabytes": -0.05,
    "gflops": -0.05,
    "params": -0.05,
}


def weighted_scores(rows: Sequence[Mapping[str, float]]) -> list[float]:
    """Each figure is scaled to the range that the rows span; one that is the same in all counts for nothing."""
    table = np.array([[row[name] for name in WEIGHTS] for row in rows])
    spans = np.ptp(table, axis=0)
    return list(map(float, (table - table.min(axis=0)) / np.where(spans, spans, 1) @ list(WEIGHTS.values())))
