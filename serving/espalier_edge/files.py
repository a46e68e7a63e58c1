"""Atomic writes and format versions, shared by everything that Espalier stores."""

import hashlib
import json
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from espalier_edge.errors import InputError


@contextmanager
def atomically(target: Path) -> Iterator[Path]:
    """Yield a path to build a file or a new folder at; it becomes `target` only if the block ends well."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
        partial.unlink(missing_ok=True)


def write_text(target: Path, text: str) -> None:
    with atomically(target) as partial:
        partial.write_text(text, encoding="utf-8")


def write_json(target: Path, document: object) -> None:
    write_text(target, json.dumps(document, indent=2, ensure_ascii=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def read_versioned(path: Path, newest_format: int) -> dict[str, Any]:
    """Read a stored JSON document, refusing one that is damaged or from a newer release."""
    try:
        document: dict[str, Any] = read_json(path)
        too_new = document["format"] > newest_format
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is missing or damaged ({error}). Restore it from a good copy.") from error
    if too_new:
        raise InputError(
            f"{path} has format {document['format']}; this release reads up to {newest_format}. Upgrade Espalier."
        )
    return document


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
