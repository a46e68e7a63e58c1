"""Trains a slot's detector, from scratch or from the weights that the user named."""

from pathlib import Path
from typing import Any

from espalier.stages.course import GIVEN, Course
from espalier.stages.fitting import Job, Pupil
from espalier.stages.outcome import MODEL


def run(train_course: Path, trained: Path, **shared: Any) -> None:
    course = Course.load(train_course)
    pupil = Pupil(start=train_course / GIVEN if course.spec.starting_weights else None)
    Job(course=course, pupils={MODEL: pupil}, output=trained, **shared).run()
