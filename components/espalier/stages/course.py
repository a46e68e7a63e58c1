"""What `plan` tells one training stage. Each stage has its own, so a change to one step reruns no step before it."""

from pathlib import Path

from pydantic import BaseModel

from espalier.compression.settings import Distillation, Pruning, Sparsity
from espalier.models.designs import Design
from espalier.models.spec import Spec
from espalier.outcome import CONTROL, MODEL
from espalier.training.settings import Regimen
from espalier_edge.files import read_json, write_json

_COURSE_FILE = "course.json"
FIRST_PURPOSE = "first training"
SHORTLIST_FILE, STARTING_WEIGHTS, WARM_START = "shortlist.json", "start.pt", "warm-start"
GIVEN = "given"
"""The folder beside a course for a checkpoint that the user named: a start, or a teacher."""


class Course(BaseModel):
    spec: Spec
    schedule: Regimen = Regimen()
    steps: int | None = None
    """From a budget. A length in the `train` settings comes first."""
    screening: bool = False
    finished: bool = False
    """What it was given needs no training."""
    length: float = 1
    mosaic_until: float | None = None
    seed: int = 0
    designs: dict[str, Design] = {}
    """Those to train from scratch, by name."""
    plugins: dict[str, str] = {}
    """The digests of those that are the user's own code."""
    teacher: str | None = None
    distillation: Distillation | None = None
    control: bool = False
    sparsity: Sparsity | None = None
    pruning: Pruning | None = None

    def purpose(self, model: str) -> str:
        if model == CONTROL:
            return "control"
        if model != MODEL:
            return f"teacher {self.designs[model].title}"
        parts = {"distillation": self.distillation, "sparsity": self.sparsity, "recovery": self.pruning}
        first = "screening" if self.screening else FIRST_PURPOSE
        return next((purpose for purpose, part in parts.items() if part), first)

    def save(self, folder: Path) -> None:
        write_json(folder / _COURSE_FILE, self.model_dump(mode="json"))

    @classmethod
    def load(cls, folder: Path) -> "Course":
        return cls.model_validate(read_json(folder / _COURSE_FILE))
