"""Each version's files under its bundle's hash, and the index, which moves by compare-and-swap.

Files come first and the index last, so a push that breaks off registers nothing.
"""

import hashlib
import json
from collections.abc import Callable, Iterable
from pathlib import Path

from pydantic import ValidationError

from espalier.data.memo import cache_folder
from espalier.registry.index import FORMAT, Decision, Index, Version
from espalier.registry.mirror import Mirror
from espalier.registry.settings import RegistrySettings
from espalier_edge.bundle import Bundle
from espalier_edge.errors import InputError
from espalier_edge.files import parse_versioned, read_versioned, sha256_of
from espalier_edge.latency import working_predictors
from espalier_edge.runtimes import ONNX_FILE
from espalier_fleet.storage import S3_SCHEME, open_store

_ENTRY_FILE = "entry.json"


def weights_of(bundle: Bundle) -> str:
    return str(bundle.manifest.lineage.get("weights") or bundle.manifest.files[ONNX_FILE])


class Registry:
    def __init__(self, settings: RegistrySettings) -> None:
        self._store, self._name = open_store(settings.store, "registry.store"), settings.model
        self._remote = settings.store.startswith(S3_SCHEME)
        self._index_key = f"{self._name}/index.json"
        beside = None if self._remote else f"sqlite:///{self._store.location}/mlflow.db"
        self._mirror = Mirror(settings.mlflow or beside, self._name)

    def check(self) -> None:
        index = self.index()
        if self._remote:
            self._store.check()
        self._mirror.check()
        if index.versions:
            self._reflect(index)

    def index(self) -> Index:
        return self._parsed(self._store.read(self._index_key))

    def folder(self, version: Version, part: str) -> Path:
        """The version's folder on this machine, where `part` has been checked by hash."""
        key = self._key_of(version.bundle)
        folder = cache_folder() / "registry" / version.bundle if self._remote else Path(self._store.location, key)
        for name, digest in version.files.items():
            if name.split("/")[0] == part and not _matches(folder / name, digest):
                if self._remote:
                    self._store.download(f"{key}/{name}", folder / name)
                if not _matches(folder / name, digest):
                    raise InputError(
                        f"{self._store.location}/{key}/{name} is missing, or has changed since it was registered. "
                        f"Restore it from a backup, or roll version {version.number} back."
                    )
        return folder

    def bundle(self, version: Version) -> Bundle:
        return Bundle.open(self.folder(version, "bundle") / "bundle")

    def photos(self, version: Version) -> tuple[set[str], set[str]]:
        """The hashes of those that it learnt from, and of the test photos when it was registered."""
        entry = read_versioned(self.folder(version, _ENTRY_FILE) / _ENTRY_FILE, FORMAT)
        return set(entry["trained_on"]), set(entry["tested_on"])

    def register(
        self,
        bundle: Bundle,
        checkpoint: Path | None,
        trained_on: Iterable[str],
        tested_on: Iterable[str],
        decision: Decision,
    ) -> Version:
        """Store the bundle with the gate's decision, and act on that. Doing it again changes nothing."""
        index = self.index()
        entry = {"format": FORMAT, "trained_on": sorted(trained_on), "tested_on": sorted(tested_on)}
        version = index.find(bundle.hash) or self._pushed(bundle, checkpoint, json.dumps(entry).encode())
        decision = json.loads(json.dumps(decision))  # as it will be read back
        if decision not in version.decisions:
            index = self._change(lambda index: index.add(version, decision))
        registered = next(each for each in index.versions if each.bundle == bundle.hash)
        self._reflect(index)
        return registered

    def promote(self, number: int, profile: str, reason: str) -> Index:
        working_predictors(self.bundle(self.index().numbered(number)), only="onnxruntime")
        return self._reflect(self._change(lambda index: index.promote(number, profile, reason)))

    def block(self, number: int, reason: str, by: str | None = None) -> Index:
        return self._reflect(self._change(lambda index: index.block(number, reason, by)))

    def block_bundle(self, bundle: str, reason: str) -> str:
        """For a fleet that has rolled it back. Says what changed."""
        index = self.index()
        if not (version := index.find(bundle)):
            return "It is not in the registry."
        if version.number not in index.blocked:
            self.block(version.number, reason, "the fleet")
        return f"Version {version.number} is blocked in the registry, and is no longer champion."

    def _pushed(self, bundle: Bundle, checkpoint: Path | None, entry: bytes) -> Version:
        bundle.verify()
        key, folders = self._key_of(bundle.hash), {"bundle": bundle.path, "checkpoint": checkpoint}
        paths = [(part, path) for part, folder in folders.items() if folder for path in sorted(folder.iterdir())]
        contents = {f"{part}/{path.name}": path.read_bytes() for part, path in paths} | {_ENTRY_FILE: entry}
        for name, data in contents.items():
            self._store.write(f"{key}/{name}", data)
        files = {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}
        recipe = bundle.manifest.recipe
        return Version(number=0, bundle=bundle.hash, recipe=recipe, weights=weights_of(bundle), files=files)

    def _change(self, change: Callable[[Index], None]) -> Index:
        results = []

        def changed(stored: bytes | None) -> bytes:
            results.append(index := self._parsed(stored))
            change(index)
            index.generation += 1
            return index.model_dump_json(indent=1).encode()

        self._store.update(self._index_key, changed)
        return results[-1]

    def _reflect(self, index: Index) -> Index:
        """MLflow takes seconds to import, so the generation that it was last shown is noted."""
        key, generation = f"{self._name}/mirrored", f"{index.generation} {self._mirror.uri}".encode()
        if self._mirror.uri and self._store.read(key) != generation:
            place = self._store.location if self._remote else Path(self._store.location).as_uri()
            if self._mirror.reflect(index, lambda version: f"{place}/{self._key_of(version.bundle)}/bundle"):
                self._store.write(key, generation)
                if (newest := self.index()).generation != index.generation:  # another run's may have been overwritten
                    self._reflect(newest)
        return index

    def _parsed(self, stored: bytes | None) -> Index:
        place = f"{self._store.location}/{self._index_key}"
        try:
            return Index() if stored is None else Index.model_validate(parse_versioned(stored, place, FORMAT))
        except ValidationError as error:
            raise InputError(f"{place} is damaged. Restore it from a backup.") from error

    def _key_of(self, bundle: str) -> str:
        return f"{self._name}/{bundle[:16]}"


def _matches(path: Path, digest: str) -> bool:
    return path.is_file() and sha256_of(path) == digest
