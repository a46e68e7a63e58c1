"""Opens a source by its location."""

from pathlib import Path

from espalier.data.sources.archive import Archive
from espalier.data.sources.base import Source
from espalier.data.sources.bucket import Bucket
from espalier.data.sources.folder import Folder
from espalier_edge.errors import InputError
from espalier_fleet.storage import S3_SCHEME


def open_source(location: str) -> Source:
    if location.startswith(S3_SCHEME):
        return Bucket(location)
    path = Path(location).expanduser()
    if location and path.is_dir():
        return Folder(location, path)
    if path.is_file() and path.suffix.lower() == ".zip":
        return Archive(location, path)
    fault = "is neither a folder nor a zip" if location and path.exists() else "does not exist"
    raise InputError(f"{location or repr('')} {fault}. Name the folder that holds your photos and their labels.")
