"""Looks at what lies outside the project, so that later stages depend on its content."""

import shutil
from pathlib import Path

from espalier.data.settings import DataSettings
from espalier.data.sources.opening import open_source
from espalier.models.designs import Plugin
from espalier.models.plugins import plugin_digest
from espalier.recipes import Recipe
from espalier_edge.errors import InputError
from espalier_edge.files import read_json, write_json


def run(
    data: DataSettings,
    recipes: list[str],
    variants: dict[str, Recipe],
    weights: dict[str, str],
    source_digest: Path,
    outside: Path,
) -> None:
    write_json(source_digest / "digest.json", [open_source(location).digest() for location in data.sources])
    write_json(outside / "origins.json", weights)
    for name, path in weights.items():
        try:
            shutil.copyfile(Path(path).expanduser(), outside / f"{name}.pt")
        except OSError as error:
            raise InputError(
                f"weights.{name}: {path} cannot be read ({error.strerror}). Name a .pt file, or set it to null."
            ) from error

    used = {slot: recipe for slot, recipe in variants.items() if slot in recipes}
    designs = [design for recipe in used.values() for design in (recipe.detector, *recipe.teachers())]
    plugins = {design.name: plugin_digest(design.name) for design in designs if isinstance(design, Plugin)}
    write_json(outside / "plugins.json", plugins)
    for slot, recipe in used.items():
        for name, step in recipe.distillations().items():
            if step.teacher_checkpoint:
                _copy_teacher(f"variants.{slot}.{name}", Path(step.teacher_checkpoint), outside / f"{slot}.{name}")


def _copy_teacher(setting: str, checkpoint: Path, model: Path) -> None:
    """With the photos that it trained on, which lie beside it in a project's outputs and in the registry."""
    checkpoint = checkpoint.expanduser()
    if not (checkpoint / "checkpoint.json").is_file():
        raise InputError(
            f"{setting}.teacher_checkpoint: {checkpoint} has no checkpoint.json. Name a `checkpoint` folder, "
            "such as outputs/winner/checkpoint of another project."
        )
    shutil.copytree(checkpoint, model / "checkpoint")
    if (listed := checkpoint.parent / "trained_on.json").exists():
        shutil.copy(listed, model)
    elif (entry := checkpoint.parent / "entry.json").exists():
        write_json(model / "trained_on.json", read_json(entry)["trained_on"])
