"""Atomic writes and format versions, shared by everything that Espalier stores."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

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


def write_through(path: Path, data: bytes, mode: int = 0o666) -> None:
    """On the disk when this returns, so that a power cut after a rename cannot leave an empty file."""
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def write_durably(target: Path, data: bytes, mode: int = 0o666) -> None:
    with atomically(target) as partial:
        write_through(partial, data, mode)
    folder = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def write_secret(target: Path, data: bytes) -> None:
    write_durably(target, data, 0o600)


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
        return parse_versioned(path.read_bytes(), str(path), newest_format)
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the path, or restore it.") from error


def parse_versioned(data: bytes, path: str, newest_format: int) -> dict[str, Any]:
    try:
        document: dict[str, Any] = json.loads(data)
        too_new = document["format"] > newest_format
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        fault = "it has no format number" if isinstance(error, KeyError | TypeError) else error
        raise InputError(f"{path} is damaged ({fault}). Restore it from a good copy.") from error
    if too_new:
        raise InputError(
            f"{path} has format {document['format']}; this release reads up to {newest_format}. Upgrade Espalier."
        )
    return document


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digest_of_json(value: object) -> str:
    """The same for equal values, whatever the order of their keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def require_empty(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} already holds something. Name a new or empty folder.")


@contextmanager
def claim_folder(folder: Path, owner: str) -> Iterator[None]:
    """Make the folder, for this user alone, and keep a second process of the same kind out of it."""
    lock = FileLock(folder / f"{owner}.lock")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another {owner} is using {folder}. Stop it, or name another folder.") from None
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}). Name another folder.") from error
    try:
        yield
    finally:
        lock.release()
