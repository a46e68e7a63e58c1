"""How a slot that fails says so, without stopping the others."""

from pathlib import Path

from espalier_edge.files import read_json, write_json

_FAILURE_FILE = "failed.json"


class NoCandidateError(RuntimeError):
    """Every slot failed."""


def mark_failed(folder: Path, reason: str) -> None:
    write_json(folder / _FAILURE_FILE, {"reason": reason})


def failure_in(*folders: Path) -> str | None:
    """Why the first of these that holds no result holds none."""
    marks = (folder / _FAILURE_FILE for folder in folders)
    return next((read_json(mark)["reason"] for mark in marks if mark.exists()), None)
