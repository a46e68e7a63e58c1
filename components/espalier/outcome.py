"""What a stage of a slot leaves: models, or word that it was not needed, or that it failed."""

from pathlib import Path

from espalier_edge.files import read_json, write_json

MODEL, CONTROL = "model", "control"
TRAINED_ON_FILE = "trained_on.json"

_FAILURE_FILE = "failed.json"
_SKIPPED_FILE = "skipped.json"


class NoCandidateError(RuntimeError):
    """Every slot failed."""


def mark_failed(folder: Path, reason: str) -> None:
    write_json(folder / _FAILURE_FILE, {"reason": reason})


def failure_in(*folders: Path) -> str | None:
    """Why the first of these that holds no result holds none."""
    marks = (folder / _FAILURE_FILE for folder in folders)
    return next((read_json(mark)["reason"] for mark in marks if mark.exists()), None)


def mark_skipped(folder: Path) -> None:
    write_json(folder / _SKIPPED_FILE, {"reason": "the recipe has no such step"})


def was_skipped(folder: Path) -> bool:
    return (folder / _SKIPPED_FILE).exists()


def last_made(*folders: Path) -> Path:
    return next(folder for folder in reversed(folders) if not was_skipped(folder))
