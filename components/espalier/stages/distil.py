"""Trains the student on under its teacher, and beside it the control that has none."""

from pathlib import Path
from typing import Any

from espalier.outcome import CONTROL, MODEL
from espalier.stages.course import GIVEN, Course
from espalier.stages.fitting import Job, Pupil


def run(distil_course: Path, teachers: Path, trained: Path, distilled: Path, **shared: Any) -> None:
    course, start = Course.load(distil_course), trained / MODEL
    teacher = teachers / course.teacher if course.teacher else distil_course / GIVEN
    pupils = {MODEL: Pupil(start=start, teacher=teacher)} | ({CONTROL: Pupil(start=start)} if course.control else {})
    Job(course=course, pupils=pupils, output=distilled, **shared).run()
