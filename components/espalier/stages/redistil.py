"""The second distillation, of the slot's latest model."""

from pathlib import Path
from typing import Any

from espalier.outcome import last_made
from espalier.stages import distil


def run(
    redistil_course: Path,
    teachers: Path,
    trained: Path,
    distilled: Path,
    pruned: Path,
    redistilled: Path,
    **shared: Any,
) -> None:
    distil.run(redistil_course, teachers, last_made(trained, distilled, pruned), redistilled, **shared)
