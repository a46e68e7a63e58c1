"""Looks at what lies outside the project, so that later stages depend on its content."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from espalier.data.settings import DataSettings
from espalier.data.sources.opening import open_source
from espalier.evaluation.settings import Profile
from espalier.models.designs import Plugin
from espalier.models.plugins import plugin_digest
from espalier.outcome import TRAINED_ON_FILE
from espalier.recipes import Recipe
from espalier.registry.registry import Registry
from espalier.registry.settings import RegistrySettings
from espalier.search.settings import CHAMPION
from espalier.stages.course import WARM_START
from espalier_edge.bundle import MANIFEST_FILE
from espalier_edge.errors import InputError
from espalier_edge.files import read_json, write_json
from espalier_edge.profiles import read_profile
from espalier_fleet.storage import S3_SCHEME, open_store

_DIGESTS_VARIABLE = "ESPALIER_SOURCE_DIGESTS"


def run(
    data: DataSettings,
    recipes: list[str],
    variants: dict[str, Recipe],
    weights: dict[str, str],
    profiles: dict[str, Profile],
    warm_start: str | None,
    registry: RegistrySettings,
    source_digest: Path,
    outside: Path,
    device_profiles: Path,
) -> None:
    write_json(source_digest / "digest.json", _digests_of(data))
    write_json(outside / "origins.json", weights)
    for name, path in weights.items():
        copy_in(f"weights.{name}", path, outside / f"{name}.pt")
    for name, profile in profiles.items():
        copy_in(f"profiles.{name}.file", profile.file, device_profiles / name)
        try:
            read_profile(device_profiles / name)
        except InputError as error:
            raise InputError(
                f"profiles.{name}.file: {profile.file} is not what `espalier-edge measure` writes."
            ) from error
    write_json(device_profiles / "names.json", list(profiles))
    if warm_start and CHAMPION in recipes:
        _copy_champion(Registry(registry), warm_start, outside / WARM_START)

    used = {slot: recipe for slot, recipe in variants.items() if slot in recipes}
    designs = [design for recipe in used.values() for design in (recipe.detector, *recipe.teachers())]
    plugins = {design.name: plugin_digest(design.name) for design in designs if isinstance(design, Plugin)}
    write_json(outside / "plugins.json", plugins)
    for slot, recipe in used.items():
        for name, step in recipe.distillations().items():
            if step.teacher_checkpoint:
                _copy_teacher(f"variants.{slot}.{name}", Path(step.teacher_checkpoint), outside / f"{slot}.{name}")


@contextmanager
def sources_hashed(data: DataSettings) -> Iterator[list[str]]:
    """Yields each source's digest. Meanwhile this stage takes those, in any child process, and reads no source."""
    digests = _digests_of(data)
    os.environ[_DIGESTS_VARIABLE] = json.dumps(dict(zip(data.sources, digests, strict=True)))
    try:
        yield digests
    finally:
        del os.environ[_DIGESTS_VARIABLE]


def copy_in(setting: str, location: str, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    if location.startswith(S3_SCHEME):
        folder, _, name = location.rpartition("/")
        open_store(folder, setting).download(name, target)
        return target
    try:
        return shutil.copyfile(Path(location).expanduser(), target)
    except OSError as error:
        raise InputError(
            f"{setting}: {location} cannot be read ({error.strerror}). Correct it, or set it to null."
        ) from error


def _digests_of(data: DataSettings) -> list[str]:
    known = json.loads(os.environ.get(_DIGESTS_VARIABLE, "{}"))
    return [known.get(location) or open_source(location).digest() for location in data.sources]


def _copy_champion(registry: Registry, bundle: str, model: Path) -> None:
    if not (version := registry.index().find(bundle)):
        raise InputError(f"warm_start: the registry has no bundle {bundle}. Set it to null.")
    shutil.copytree(registry.folder(version, "checkpoint") / "checkpoint", model / "checkpoint")
    shutil.copy(registry.bundle(version).path / MANIFEST_FILE, model)
    write_json(model / TRAINED_ON_FILE, sorted(registry.photos(version)[0]))


def _copy_teacher(setting: str, checkpoint: Path, model: Path) -> None:
    """With the photos that it trained on, which lie beside it in a project's outputs and in the registry."""
    checkpoint = checkpoint.expanduser()
    if not (checkpoint / "checkpoint.json").is_file():
        raise InputError(
            f"{setting}.teacher_checkpoint: {checkpoint} has no checkpoint.json. Name a `checkpoint` folder, "
            "such as outputs/winner/checkpoint of another project."
        )
    shutil.copytree(checkpoint, model / "checkpoint")
    if (listed := checkpoint.parent / TRAINED_ON_FILE).exists():
        shutil.copy(listed, model)
    elif (entry := checkpoint.parent / "entry.json").exists():
        write_json(model / TRAINED_ON_FILE, read_json(entry)["trained_on"])
