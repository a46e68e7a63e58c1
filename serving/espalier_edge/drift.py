"""Whether the frames on the line still look like the photos that the model was checked on."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from espalier_edge.photos import Photo
from espalier_edge.views import Framing

ASPECTS = ("brightness", "sharpness", "count", "score")
DRIFTED = 0.5

_WINDOW, _LEAST_FRAMES = 500, 30
_QUANTILES = np.linspace(0, 1, 101)
_ROW_STEP = 4

Traits = dict[str, float]


def traits_of(photo: Photo, framing: Framing, scores: Sequence[float]) -> Traits:
    """Of the network's view, so that the camera's resolution does not matter. With no boxes there is no `score`."""
    views = framing.views(photo.width, photo.height)
    view = views[len(views) // 2]
    left, top, right, bottom = view.content_xyxy
    green = framing.render(photo, view)[top:bottom:_ROW_STEP, left:right, 1].astype(np.float32)
    return {
        "brightness": float(green.mean()) / 255,
        "sharpness": float(np.abs(np.diff(green)).sum() / green.size / (green.std() + 1)),
        "count": len(scores),
    } | ({"score": float(np.mean(scores))} if len(scores) else {})


def reference_of(frames: Iterable[Traits]) -> dict[str, list[float]]:
    """Each aspect's percentiles."""
    columns = _columns(list(frames))
    return {
        aspect: np.quantile(values, _QUANTILES, method="nearest").round(5).tolist()
        for aspect, values in columns.items()
        if values
    }


class Drift:
    def __init__(self, reference: Mapping[str, list[float]]) -> None:
        self._reference = reference
        self._frames = deque[Traits](maxlen=_WINDOW)

    def see(self, traits: Traits) -> None:
        self._frames.append(traits)

    def distances(self) -> dict[str, float]:
        """Kolmogorov-Smirnov's, from 0 to 1, for each aspect that enough recent frames have."""
        return {
            aspect: round(largest_gap(values, self._reference[aspect]), 3)
            for aspect, values in _columns(list(self._frames)).items()
            if aspect in self._reference and len(values) >= _LEAST_FRAMES
        }


def largest_gap(first: Sequence[float], second: Sequence[float]) -> float:
    ours, theirs = np.sort(first), np.sort(second)
    points = np.concatenate([ours, theirs])
    shares = [np.searchsorted(values, points, "right") / len(values) for values in (ours, theirs)]
    return float(np.abs(shares[0] - shares[1]).max())


def _columns(frames: list[Traits]) -> dict[str, list[float]]:
    return {aspect: [frame[aspect] for frame in frames if aspect in frame] for aspect in ASPECTS}
