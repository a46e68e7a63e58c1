"""Cuts the sparse model to its target, and trains it to recover."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from espalier.compression.pruning import prune
from espalier.models.checkpoint import Checkpoint
from espalier.outcome import MODEL
from espalier.stages.course import Course
from espalier.stages.fitting import Job, Pupil


def run(prune_course: Path, sparse: Path, pruned: Path, **shared: Any) -> None:
    course, whole = Course.load(prune_course), Checkpoint.load(sparse / MODEL / "checkpoint")
    assert course.pruning
    narrow = prune(whole.detector, course.pruning, course.spec.framing.width, course.spec.framing.height)
    with tempfile.TemporaryDirectory() as scratch:
        start = shutil.copytree(sparse / MODEL, Path(scratch, MODEL))
        Checkpoint(narrow, whole.classes).save(start / "checkpoint")
        Job(course=course, pupils={MODEL: Pupil(start=start)}, output=pruned, **shared).run()
