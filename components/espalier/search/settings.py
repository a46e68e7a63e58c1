"""The search's settings, and the slots that it fills."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from espalier.section import Section

BASELINE, FINALISTS, CHAMPION = "baseline", ("finalist-1", "finalist-2"), "champion"
SEARCH_SLOTS = (BASELINE, *FINALISTS, CHAMPION)
PAPERS = ("adl", "shrimp", "apple", "gc", "mie")

# As multiples of a first training.
WARM_LENGTH, DISTILLING_LENGTH = 1 / 3, 0.25
PRUNING_PHASE_LENGTH = 0.25  # of each of sparsity training and recovery
# Resizing and suppression take the rest.
NETWORK_SHARE_OF_LIMIT = 0.8


def is_ours(proposal: str) -> bool:
    return proposal.startswith("espalier-")


class SearchSettings(Section):
    baseline: Literal["yolov5n", "yolov8n", "yolov10n", "yolo11n", "yolo12n", "yolo26n"] = "yolo11n"
    """The stock detector that the winner must not fall below. If `weights` has it, it also teaches the finalists."""
    speedup: float = Field(default=6, ge=1, le=100)
    """Our networks are sized to run this many times faster than the baseline's, and twice that."""
    papers: bool | None = None
    """Screen the five papers' detectors too. If unset: when the budget gives each 5,000 steps."""
    screen: float = Field(default=0.08, gt=0, le=1)
    """How long each proposal is screened, as a share of a finalist's training."""


class Budget(Section):
    """`--budget` writes this."""

    seconds: PositiveFloat | None = None
    """The budget itself, from which `espalier run` works the rest out again when the data or a setting changes."""
    steps: dict[str, PositiveInt] = Field(default={})
    """For each proposal or slot, unless `train` gives a length. One of the search that is left out is not trained."""
    finalists: int = Field(default=2, ge=1, le=2)
    """How many of the finalists' slots are used."""
    screens: bool = True
    """If not, the finalists are the first proposals."""

    @property
    def least_of_ours(self) -> int | None:
        """For what the budget never saw: new data may bring it, under `dvc repro` or on a cluster."""
        return min((steps for name, steps in self.steps.items() if is_ours(name)), default=None)
