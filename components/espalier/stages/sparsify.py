"""Trains the slot's latest model on under the group lasso. Any number of pruning targets can then be tried on it."""

from pathlib import Path
from typing import Any

from espalier.outcome import MODEL, last_made
from espalier.stages.course import Course
from espalier.stages.fitting import Job, Pupil


def run(sparsify_course: Path, trained: Path, distilled: Path, sparse: Path, **shared: Any) -> None:
    pupil = Pupil(start=last_made(trained, distilled) / MODEL)
    Job(course=Course.load(sparsify_course), pupils={MODEL: pupil}, output=sparse, **shared).run()
