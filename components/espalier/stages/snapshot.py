"""Looks at what lies outside the project, so that later stages depend on its content."""

import shutil
from pathlib import Path

from espalier.data.settings import DataSettings
from espalier.data.sources.opening import open_source
from espalier_edge.errors import InputError
from espalier_edge.files import write_json


def run(data: DataSettings, weights: dict[str, str], source_digest: Path, starting_weights: Path) -> None:
    write_json(source_digest / "digest.json", [open_source(location).digest() for location in data.sources])
    write_json(starting_weights / "origins.json", weights)
    for recipe, path in weights.items():
        try:
            shutil.copyfile(Path(path).expanduser(), starting_weights / f"{recipe}.pt")
        except OSError as error:
            raise InputError(
                f"weights.{recipe}: {path} cannot be read ({error.strerror}). Name a .pt file, or set it to null."
            ) from error
