"""`espalier gc`. It never touches the registry, the stored photos or the data's history."""

import re
import shutil
import time
from collections.abc import Iterable
from pathlib import Path

from dvc.repo import Repo

from espalier.console import console
from espalier.data.ledger import History
from espalier.data.memo import cache_folder
from espalier.data.photo_store import PhotoStore
from espalier.registry.registry import Registry
from espalier_pipelines.dvc_driver import dvc
from espalier_pipelines.graph import location
from espalier_pipelines.project import Project
from espalier_pipelines.settings import Settings

_SNAPSHOT_FOLDER = re.compile(r"[\w-]+-[0-9a-f]{16}")


def clean(project: Project, days: float) -> dict[str, int]:
    """The bytes freed, by kind."""
    cutoff = time.time() - days * 24 * 3600
    with project.entered():
        settings = project.settings()
        # The folder is the user's choice, and may hold other things.
        runs = project.resolve(settings.resume.folder).glob("*/")
        snapshots = [[run] for run in runs if _SNAPSHOT_FOLDER.fullmatch(run.name) and _holds_only_snapshots(run)]
        # A database and its journal go together.
        memos = [list(cache_folder().glob(f"{path.name}*")) for path in cache_folder().glob("*.sqlite")]
        downloads = [[path] for path in (*cache_folder().glob("s3/*/*"), *cache_folder().glob("registry/*"))]
        return {
            "Snapshots of unfinished runs": _remove_old(snapshots, cutoff),
            "Caches": _remove_old(memos + downloads, cutoff),
            "DVC's cache": _clean_dvc_cache(project, settings),
        }


def _holds_only_snapshots(folder: Path) -> bool:
    return all(path.suffix in {".safetensors", ".partial"} for path in folder.iterdir())


def _remove_old(bunches: Iterable[list[Path]], cutoff: float) -> int:
    freed = 0
    for paths in bunches:
        if all(path.stat().st_mtime <= cutoff for path in paths):
            for path in paths:
                freed += _size(path)
                shutil.rmtree(path) if path.is_dir() else path.unlink()
    return freed


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


def _clean_dvc_cache(project: Project, settings: Settings) -> int:
    with Repo(str(project.folder)) as repository:
        cache = Path(repository.cache.local_cache_dir).resolve()
    if not cache.is_relative_to(project.folder):
        console.print(f"DVC's cache, {cache}, may serve other projects too, and was left alone.")
        return 0
    history, photos = History(location("history")), PhotoStore(location("photos"))
    registry = Registry(settings.registry)
    for entry in registry.index().versions:
        version = registry.bundle(entry).manifest.lineage.get("data")  # an imported model has none
        if version and not (
            version in history.versions and all(map(photos.__contains__, history.dataset(version).images["photo"]))
        ):
            console.print(
                f"DVC's cache was left alone: it may hold the only copy of the data of version {entry.number}, "
                "which is not in the workspace."
            )
            return 0
    before = _size(cache)
    dvc(Path(), "gc", "--workspace", "--all-commits", "--all-experiments", "--force")
    return before - _size(cache)
