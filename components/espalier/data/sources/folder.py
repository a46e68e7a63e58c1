"""A folder on this machine."""

import os
from collections.abc import Iterator
from pathlib import Path

from espalier.data.sources.base import Source, is_litter, stamp_of
from espalier_edge.errors import InputError


class Folder(Source):
    def __init__(self, location: str, root: Path) -> None:
        super().__init__(location)
        self._root = str(root.resolve())

    def _list(self) -> Iterator[str]:
        return self._walk(self._root, "", {self._root})

    def _walk(self, folder: str, prefix: str, above: set[str]) -> Iterator[str]:
        try:
            entries = [entry for entry in os.scandir(folder) if not is_litter(entry.name)]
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
            return stamp_of(f"{self._root}/{name}")
        except OSError as error:
            raise self._unreadable(name, error) from error

    def _unreadable(self, name: str, error: OSError) -> InputError:
        return InputError(f"{self.describe(name)} cannot be read ({error.strerror}). Make it readable, or remove it.")
