"""The photos' original bytes, in shards that are added to and never changed.

A shard is an uncompressed zip whose members are named by their SHA-256.
"""

import hashlib
import zipfile
from collections.abc import Iterable
from pathlib import Path

from espalier_edge.errors import InputError
from espalier_edge.files import atomically, read_versioned, write_json

FORMAT = 1
_SHARD_BYTES = 256 * 2**20
_DESCRIPTION_FILE = "store.json"


class PhotoStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._places: dict[str, tuple[Path, int, int]] = {}
        if (folder / _DESCRIPTION_FILE).exists():
            read_versioned(folder / _DESCRIPTION_FILE, FORMAT)
        for shard in sorted(folder.glob("*.zip")):
            self._index(shard)

    def __contains__(self, photo: str) -> bool:
        return photo in self._places

    def read(self, photo: str) -> bytes:
        if photo not in self._places:
            raise InputError(f"{self._folder} lacks the photo {photo}. Fetch the data with `dvc pull`.")
        shard, offset, size = self._places[photo]
        with shard.open("rb") as file:
            file.seek(offset)
            data = file.read(size)
        if hashlib.sha256(data).hexdigest() != photo:
            raise self._damaged(shard)
        return data

    def add(self, photos: Iterable[tuple[str, bytes]]) -> None:
        """Store these hashes' bytes, where they are new."""
        write_json(self._folder / _DESCRIPTION_FILE, {"format": FORMAT})
        shard: dict[str, bytes] = {}
        size = 0
        for photo, data in photos:
            if photo in self:
                continue
            shard[photo] = data
            size += len(data)
            if size >= _SHARD_BYTES:
                self._write(shard)
                shard, size = {}, 0
        if shard:
            self._write(shard)

    def _write(self, photos: dict[str, bytes]) -> None:
        path = self._folder / f"{hashlib.sha256(''.join(photos).encode()).hexdigest()[:32]}.zip"
        with atomically(path) as partial, zipfile.ZipFile(partial, "w") as archive:
            for photo, data in photos.items():
                archive.writestr(zipfile.ZipInfo(photo), data)
        self._index(path)

    def _index(self, shard: Path) -> None:
        try:
            with zipfile.ZipFile(shard) as archive:
                for member in archive.infolist():
                    offset = member.header_offset + len(member.FileHeader())
                    self._places[member.filename] = shard, offset, member.file_size
        except zipfile.BadZipFile as error:
            raise self._damaged(shard) from error

    @staticmethod
    def _damaged(shard: Path) -> InputError:
        return InputError(f"{shard} is damaged. Restore it with `dvc checkout --force` or `dvc pull`.")
