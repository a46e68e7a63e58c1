"""A zip file. It is never unpacked, so no name in it can make us write anywhere."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from espalier.data.sources.base import Source, is_litter, stamp_of
from espalier_edge.errors import InputError

MAX_UNPACKED_BYTES = 2**40
# Photos hardly compress, and labels about twentyfold.
MAX_EXPANSION = 200

_ALWAYS_ALLOWED_BYTES = 2**26
_UTF8_NAMES = 0x800
_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError, ValueError)


class Archive(Source):
    def __init__(self, location: str, path: Path) -> None:
        super().__init__(location)
        try:
            self._zip = zipfile.ZipFile(path)
        except _FAULTS as error:
            raise InputError(f"{location} cannot be read as a zip ({error}). Download it again.") from error
        self._archive_stamp = stamp_of(str(path.resolve()))
        self._members = {_name_of(member): member for member in self._zip.infolist() if not member.is_dir()}

        unpacked = sum(member.file_size for member in self._members.values())
        limit = min(MAX_UNPACKED_BYTES, max(_ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * path.stat().st_size))
        if unpacked > limit:
            raise InputError(
                f"{location} unpacks to {unpacked:,} bytes; the limit for a zip of its size is {limit:,}. "
                "If you trust it, unpack it and name the folder."
            )

    def _list(self) -> Iterator[str]:
        for name in self._members:
            parts = name.split("/")
            if ".." in parts or name.startswith("/"):
                raise InputError(f"{self.location} holds {name!r}, which points outside it. Export it again.")
            if not any(map(is_litter, parts)):
                yield name

    def read(self, name: str) -> bytes:
        member = self._members[name]
        self._check_size(name, member.file_size)
        try:
            with self._zip.open(member) as file:
                # With a length, no more is unpacked than the zip declared.
                return file.read(member.file_size + 1)
        except _FAULTS as error:
            raise InputError(
                f"{self.describe(name)} cannot be unpacked ({error}). Download the zip again, or unpack it yourself."
            ) from error

    def _stamp(self, name: str) -> str:
        return f"{self._archive_stamp} {name}"


def _name_of(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAMES:
        # macOS writes UTF-8 without saying so, and Python then takes it for the DOS code page.
        as_utf8 = name.encode("cp437", "replace").decode("utf-8", "replace")
        name = name if "\ufffd" in as_utf8 else as_utf8
    return name.replace("\\", "/").removeprefix("./")
