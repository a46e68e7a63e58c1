"""How many steps a run has, and what changes from the first to the last."""

from dataclasses import dataclass

from espalier.models.detector import Detector
from espalier.training.batch_size import batch_for
from espalier.training.device import Compute
from espalier.training.settings import TrainSettings

_WARM_UP_STEPS = 100
_FINAL_RATE_SHARE = 0.01
_MOSAIC_UNTIL = 0.9
# The average looks back over this share of the steps so far, which suits short and long runs alike.
_AVERAGED_SHARE = 0.03


@dataclass(frozen=True)
class Schedule:
    batch: int  # over all processes
    steps: int
    peak_rate: float
    mosaic_until: float = _MOSAIC_UNTIL

    def rate(self, step: int) -> float:
        warm_up = min(1, (step + 1) / min(_WARM_UP_STEPS, self.steps / 5))
        return self.peak_rate * warm_up * (1 - (1 - _FINAL_RATE_SHARE) * step / self.steps)

    def mosaic(self, step: int) -> bool:
        return step < self.mosaic_until * self.steps

    def progress(self, step: int) -> float:
        return step / self.steps

    def averaging_weight(self, step: int) -> float:
        return 1 / max(1, _AVERAGED_SHARE * step)


def schedule_for(
    settings: TrainSettings,
    detectors: list[Detector],
    size_wh: tuple[int, int],
    images: int,
    compute: Compute,
    length: float = 1,
) -> Schedule:
    """`length` multiplies the steps that the settings ask for."""
    batch = batch_for(settings, detectors, size_wh, images, compute)
    steps = max(1, round(length * settings.total_steps(images, batch)))
    mosaic_until = _MOSAIC_UNTIL if settings.mosaic_until is None else settings.mosaic_until
    return Schedule(batch, steps, settings.rates.learning_rate, mosaic_until)
