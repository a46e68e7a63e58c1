"""Trains a recipe's teachers, on one stream of batches."""

from pathlib import Path
from typing import Any

from espalier.stages.course import Course
from espalier.stages.fitting import Job, Pupil


def run(teacher_course: Path, teachers: Path, **shared: Any) -> None:
    course = Course.load(teacher_course)
    Job(course=course, pupils=dict.fromkeys(course.designs, Pupil()), output=teachers, **shared).run()
