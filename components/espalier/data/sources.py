"""The user's files, read-only. Readers get names from a listing, so no label can point outside it."""

import hashlib
import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from espalier.data.memo import Memo
from espalier_edge.errors import InputError
from espalier_edge.photos import PHOTO_SUFFIXES

MAX_FILES = 2_000_000
MAX_FILE_BYTES = 2**30
SYNTHETIC_MARKER = "SYNTHETIC.txt"

_LABEL_SUFFIXES = frozenset({".txt", ".xml", ".json", ".yaml", ".yml", ".names"})


def suffix_of(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def _is_litter(part: str) -> bool:
    return part.startswith(".") or part in {"__MACOSX", "@eaDir", "$RECYCLE.BIN"}


class Source(ABC):
    """Names are relative, with forward slashes."""

    def __init__(self, location: str) -> None:
        self.location = location

    @abstractmethod
    def _list(self) -> Iterator[str]: ...

    @abstractmethod
    def read(self, name: str) -> bytes: ...

    @abstractmethod
    def _stamp(self, name: str) -> str:
        """Text that is quick to get, and changes whenever the file's content does."""

    def describe(self, name: str) -> str:
        return posixpath.join(self.location, name)

    @cached_property
    def names(self) -> list[str]:
        """The photos, and the files that may be labels."""
        names = []
        for count, name in enumerate(self._list(), 1):
            if count > MAX_FILES:
                raise InputError(f"{self.location} holds over {MAX_FILES:,} files. Name only the data set.")
            suffix = suffix_of(name)
            if suffix in PHOTO_SUFFIXES or suffix in _LABEL_SUFFIXES:
                names.append(name)
        if not names:
            raise InputError(
                f"{self.location} holds no photos and no labels. Put labelled photos there, or name the "
                "folder that holds them."
            )
        return sorted(names)

    @cached_property
    def photos(self) -> dict[str, str]:
        """Each photo's name, and the SHA-256 of its bytes."""
        names = [name for name in self.names if suffix_of(name) in PHOTO_SUFFIXES]
        hashes = Memo("hashes").values(
            [self._stamp(name) for name in names], lambda n: hashlib.sha256(self.read(names[n])).digest()
        )
        return {name: digest.hex() for name, digest in zip(names, hashes, strict=True)}

    def digest(self) -> str:
        """A hash of every name and all content. Labels are read afresh each time."""
        whole = hashlib.sha256()
        for name in self.names:
            content = self.photos.get(name) or hashlib.sha256(self.read(name)).hexdigest()
            whole.update(f"{name}\0{content}\0".encode())
        return whole.hexdigest()

    def _check_size(self, name: str, size: int) -> None:
        if size > MAX_FILE_BYTES:
            raise InputError(f"{self.describe(name)} is over {MAX_FILE_BYTES:,} bytes. Split it or remove it.")


class Folder(Source):
    def __init__(self, location: str, root: Path) -> None:
        super().__init__(location)
        self._root = str(root.resolve())

    def _list(self) -> Iterator[str]:
        return self._walk(self._root, "", {self._root})

    def _walk(self, folder: str, prefix: str, above: set[str]) -> Iterator[str]:
        try:
            entries = [entry for entry in os.scandir(folder) if not _is_litter(entry.name)]
        except OSError as error:
            raise self._unreadable(prefix, error) from error
        for entry in entries:
            name = prefix + entry.name
            if name.encode(errors="replace").decode() != name:
                raise InputError(f"The name {self.describe(name)!r} is not UTF-8. Rename the file.")
            if entry.is_dir():
                # Links are followed, but never round in a circle.
                real = os.path.realpath(entry.path)
                if real not in above:
                    yield from self._walk(real, f"{name}/", above | {real})
            elif entry.is_file() or not Path(entry.path).exists():
                yield name

    def read(self, name: str) -> bytes:
        try:
            with open(f"{self._root}/{name}", "rb") as file:  # noqa: PTH123 (pathlib would double the cost)
                self._check_size(name, os.fstat(file.fileno()).st_size)
                return file.read()
        except OSError as error:
            raise self._unreadable(name, error) from error

    def _stamp(self, name: str) -> str:
        try:
            status = os.stat(f"{self._root}/{name}")  # noqa: PTH116
        except OSError as error:
            raise self._unreadable(name, error) from error
        # Copying tools restore the modification time; none can restore the change time.
        return f"{self._root}/{name} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def _unreadable(self, name: str, error: OSError) -> InputError:
        return InputError(f"{self.describe(name)} cannot be read ({error.strerror}). Make it readable, or remove it.")


def open_source(location: str) -> Source:
    path = Path(location).expanduser()
    if not path.is_dir():
        fault = "is not a folder" if path.exists() else "does not exist"
        raise InputError(f"{location} {fault}. Name the folder that holds your photos and their labels.")
    return Folder(location, path)
