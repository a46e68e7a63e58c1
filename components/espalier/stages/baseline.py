"""Trains the stock baseline. It comes before the slots, because it may be the finalists' teacher."""

import tempfile
from pathlib import Path
from typing import Any

from espalier.data.dataset import Dataset
from espalier.models.checkpoint import Checkpoint
from espalier.models.designs import Stock
from espalier.models.pretrained import started_from
from espalier.outcome import MODEL
from espalier.stages.course import STARTING_WEIGHTS, Course
from espalier.stages.fitting import Job, Pupil


def run(baseline_course: Path, baseline_model: Path, **shared: Any) -> None:
    course, weights = Course.load(baseline_course), baseline_course / STARTING_WEIGHTS
    design, classes = course.designs[MODEL], Dataset.load(shared["train_set"]).classes
    assert isinstance(design, Stock)
    with tempfile.TemporaryDirectory() as scratch:
        if weights.exists():
            start = started_from(weights, f"weights.{design.title}", design, classes)
            Checkpoint(start, classes).save(Path(scratch, "checkpoint"))
        pupil = Pupil(start=Path(scratch) if weights.exists() else None)
        Job(course=course, pupils={MODEL: pupil}, output=baseline_model, **shared).run()
