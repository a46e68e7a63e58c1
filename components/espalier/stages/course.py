"""What `plan` tells one training stage. Each stage has its own, so a change to one step reruns no step before it."""

from pathlib import Path

from pydantic import BaseModel

from espalier.compression.settings import Distillation, Pruning, Sparsity
from espalier.models.designs import Design
from espalier.models.spec import Spec
from espalier.stages.outcome import CONTROL, MODEL
from espalier.training.settings import Regimen
from espalier_edge.files import read_json, write_json

_COURSE_FILE = "course.json"
FIRST_PURPOSE = "first training"
GIVEN = "given"
"""The folder beside a course for a checkpoint that the user named: a start, or a teacher."""


class Course(BaseModel):
    spec: Spec
    schedule: Regimen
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
        return next((purpose for purpose, part in parts.items() if part), FIRST_PURPOSE)

    def save(self, folder: Path) -> None:
        write_json(folder / _COURSE_FILE, self.model_dump(mode="json"))

    @classmethod
    def load(cls, folder: Path) -> "Course":
        return cls.model_validate(read_json(folder / _COURSE_FILE))
