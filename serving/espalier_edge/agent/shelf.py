"""The bundles that a device holds, and its record of which is in service."""

import shutil
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from espalier_edge.agent.protocol import Failure, Hash
from espalier_edge.bundle import Bundle
from espalier_edge.errors import InputError
from espalier_edge.files import read_versioned, write_durably

FORMAT = 1


class Record(BaseModel, frozen=True):
    format: int = FORMAT
    current: Hash | None = None
    previous: Hash | None = None
    rollout: int = 0
    failure: Failure | None = None
    trying: Hash | None = None
    """A new bundle that has not yet shown that it leaves the agent alive."""
    tries: int = 0


class Shelf:
    """The record changes at once, and reaches the disk when it can: a full one must not keep a bad model on."""

    def __init__(self, folder: Path) -> None:
        self._bundles, self._file = folder / "bundles", folder / "agent.json"
        try:
            self.record = Record.model_validate(read_versioned(self._file, FORMAT)) if self._file.exists() else Record()
        except ValidationError as error:
            raise InputError(f"{self._file} is damaged. Delete it, and the fleet will send a model again.") from error
        self._saved = self.record

    def change(self, **changes: object) -> None:
        self.record = self.record.model_copy(update=changes)

    def save(self) -> None:
        """Then removes every bundle that the record does not name."""
        if self.record != self._saved:
            write_durably(self._file, self.record.model_dump_json(indent=2).encode())
            self._saved = record = self.record
            for folder in self._bundles.glob("*"):
                if folder.name not in (record.current, record.previous, record.trying):
                    shutil.rmtree(folder)

    def save_if_able(self) -> None:
        with suppress(OSError):
            self.save()

    def open(self, name: str) -> Bundle:
        return self._checked(Bundle.open(self._bundles / name), name)

    def holds(self, name: str) -> bool:
        try:
            self.open(name)
        except InputError:
            return False
        return True

    def add(self, name: str, packed: bytes) -> None:
        for leftover in (self._bundles / name, *self._bundles.glob(".*.partial")):
            shutil.rmtree(leftover, ignore_errors=True)
        self._checked(Bundle.unpack(packed, self._bundles / name), name)

    def _checked(self, bundle: Bundle, name: str) -> Bundle:
        if bundle.hash != name:
            raise InputError(f"{bundle.path} is another bundle than its name says.")
        bundle.verify()
        return bundle
