"""Versions and the champion in MLflow; each version's files in a folder named by its bundle's hash."""

import json
import logging
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock

from espalier.registry.settings import RegistrySettings
from espalier_edge.bundle import Bundle
from espalier_edge.errors import InputError
from espalier_edge.files import atomically, read_versioned, write_json

FORMAT = 1

_CHAMPION = "champion"
_ENTRY_FILE = "entry.json"
_DATABASE_FILE = "mlflow.db"


@dataclass(frozen=True)
class Entry:
    version: int
    bundle_hash: str
    folder: Path
    champion: bool

    @property
    def bundle(self) -> Bundle:
        bundle = Bundle.open(self.folder / "bundle")
        if bundle.hash != self.bundle_hash:
            raise InputError(f"{bundle.path} has changed since it was registered. Restore it from a backup.")
        return bundle

    @property
    def trained_on(self) -> set[str]:
        """The hashes of the photos that this model learnt from."""
        return set(read_versioned(self.folder / _ENTRY_FILE, FORMAT)["trained_on"])

    @property
    def decisions(self) -> list[dict[str, Any]]:
        """What the gate has said of it, oldest first."""
        return list(read_versioned(self.folder / _ENTRY_FILE, FORMAT)["decisions"])


class Registry:
    def __init__(self, settings: RegistrySettings) -> None:
        self._folder = Path(settings.folder).expanduser().resolve()
        self._name = settings.model

    def entries(self) -> list[Entry]:
        if not (self._folder / _DATABASE_FILE).exists():
            return []
        named = f"name = '{self._name}'"
        models = self._client.search_registered_models(named)
        champion = models[0].aliases.get(_CHAMPION) if models else None
        return [
            Entry(
                int(version.version),
                version.tags["bundle_hash"],
                self._folder_of(version.tags["bundle_hash"]),
                champion=str(version.version) == str(champion),
            )
            for version in self._client.search_model_versions(named, order_by=["version_number ASC"])
        ]

    def champion(self) -> Entry | None:
        return next((entry for entry in self.entries() if entry.champion), None)

    def find(self, bundle_hash: str) -> Entry | None:
        return next((entry for entry in self.entries() if entry.bundle_hash == bundle_hash), None)

    def register(self, bundle: Bundle, checkpoint: Path, trained_on: list[str], decision: dict[str, Any]) -> Entry:
        """Store the bundle with the gate's decision, and act on that. Doing it again changes nothing."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder / "lock"):
            champion = self.champion()
            promoting = decision["verdict"] == "promote"
            if promoting and (champion and champion.bundle_hash) not in {decision["champion"], bundle.hash}:
                raise InputError(
                    f"The champion in {self._folder} changed while the gate was judging. Run again, to be "
                    "judged against the new one."
                )
            self._store(bundle, checkpoint, trained_on, decision)
            entry = self.find(bundle.hash)
            version = entry.version if entry else self._new_version(bundle)
            for key in ("verdict", "reason"):
                self._client.set_model_version_tag(self._name, str(version), key, decision[key])
            if promoting:
                self._client.set_registered_model_alias(self._name, _CHAMPION, str(version))
        return Entry(version, bundle.hash, self._folder_of(bundle.hash), promoting or bool(entry and entry.champion))

    def _store(self, bundle: Bundle, checkpoint: Path, trained_on: list[str], decision: dict[str, Any]) -> None:
        """Files come first, so that MLflow never names a version that is not whole."""
        folder = self._folder_of(bundle.hash)
        if not folder.exists():
            with atomically(folder) as partial:
                shutil.copytree(bundle.path, partial / "bundle")
                shutil.copytree(checkpoint, partial / "checkpoint")
                write_json(partial / _ENTRY_FILE, {"format": FORMAT, "trained_on": trained_on, "decisions": []})
        record = read_versioned(folder / _ENTRY_FILE, FORMAT)
        if decision not in record["decisions"]:
            write_json(folder / _ENTRY_FILE, record | {"decisions": [*record["decisions"], decision]})

    def _new_version(self, bundle: Bundle) -> int:
        if not self._client.search_registered_models(f"name = '{self._name}'"):
            self._client.create_registered_model(self._name)
        manifest = bundle.manifest
        tags = {
            "bundle_hash": bundle.hash,
            "recipe": manifest.recipe,
            "data_version": manifest.lineage["data"],
            "synthetic": json.dumps(manifest.synthetic),
        }
        source = (self._folder_of(bundle.hash) / "bundle").as_uri()
        return int(self._client.create_model_version(self._name, source, tags=tags).version)

    def _folder_of(self, bundle_hash: str) -> Path:
        return self._folder / self._name / bundle_hash[:16]

    @cached_property
    def _client(self) -> Any:
        from mlflow import MlflowClient  # slow to import, and an empty registry needs none of it

        for chatty in ("mlflow", "alembic"):
            logging.getLogger(chatty).setLevel(logging.WARNING)
        uri = f"sqlite:///{self._folder / _DATABASE_FILE}"
        return MlflowClient(tracking_uri=uri, registry_uri=uri)
