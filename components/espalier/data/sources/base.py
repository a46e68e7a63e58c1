"""What readers see of a source. They get names from a listing, so no label can point outside it."""

import hashlib
import os
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property

from espalier.data.memo import Memo
from espalier_edge.errors import InputError
from espalier_edge.photos import PHOTO_SUFFIXES

MAX_FILES = 2_000_000
MAX_FILE_BYTES = 2**30
SYNTHETIC_MARKER = "SYNTHETIC.txt"

_LABEL_SUFFIXES = frozenset({".txt", ".xml", ".json", ".yaml", ".yml", ".names", ".labels"})
# Pascal VOC keeps masks and previews here, named as the photos are.
_MASK_FOLDER = re.compile(r"Segmentation(Class|Object)\w*|AnnotationsVisualization")


def suffix_of(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def stamp_of(path: str) -> str:
    status = os.stat(path)  # noqa: PTH116 (pathlib would double the cost)
    # Copying tools restore the modification time; none can restore the change time.
    return f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def is_litter(part: str) -> bool:
    return part.startswith(".") or part in {"__MACOSX", "@eaDir", "$RECYCLE.BIN"} or bool(_MASK_FOLDER.fullmatch(part))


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
        stamps = [self._stamp(name) for name in names]
        with Memo("hashes") as hashes:
            hashes.fill(stamps, lambda position: hashlib.sha256(self.read(names[position])).digest())
            return {name: hashes[stamp].hex() for name, stamp in zip(names, stamps, strict=True)}

    def digest(self) -> str:
        """A hash of every name and all content. Labels are read afresh each time."""
        whole = hashlib.sha256()
        for name in self.names:
            content = self.photos.get(name) or hashlib.sha256(self.read(name)).hexdigest()
            whole.update(f"{name}\0{content}\0".encode())
        return whole.hexdigest()

    def listing_digest(self) -> str:
        """Like `digest`, by the cheapest means that the source has."""
        return self.digest()

    def _check_size(self, name: str, size: int) -> None:
        if size > MAX_FILE_BYTES:
            raise InputError(f"{self.describe(name)} is over {MAX_FILE_BYTES:,} bytes. Split it or remove it.")
