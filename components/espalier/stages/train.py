"""Trains a slot's detector: from scratch, or from the weights that its course was given."""

import shutil
from pathlib import Path
from typing import Any

from espalier.outcome import MODEL
from espalier.stages.course import GIVEN, Course


def run(train_course: Path, trained: Path, **shared: Any) -> None:
    course, given = Course.load(train_course), train_course / GIVEN
    if course.finished:
        shutil.copytree(given, trained / MODEL)
        return
    from espalier.stages.fitting import Job, Pupil  # slow to import

    Job(course=course, pupils={MODEL: Pupil(start=given if given.exists() else None)}, output=trained, **shared).run()
