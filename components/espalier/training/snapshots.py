"""Where an unfinished run keeps its state, so that it can go on after being killed."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from safetensors.torch import load, save
from torch import Tensor, frombuffer, uint8

from espalier.console import console
from espalier_edge.files import atomically, write_through

# One more than the newest, in case that one is torn.
_KEPT = 2
_RECORD = "record"


class Snapshots:
    """The folder belongs to one run: its name must cover the settings, the data and the code.

    A file is named by its step and the hash of its content.
    """

    def __init__(self, folder: Path, interval_seconds: float) -> None:
        self._folder = folder
        self.interval_seconds = interval_seconds

    def save(self, step: int, tensors: dict[str, Tensor], record: dict[str, Any]) -> None:
        packed = {name: value.detach().cpu().contiguous() for name, value in tensors.items()}
        data = save(packed | {_RECORD: frombuffer(bytearray(json.dumps(record).encode()), dtype=uint8)})
        try:
            with atomically(self._folder / f"{step:010}-{_digest(data)}.safetensors") as partial:
                write_through(partial, data)
        except OSError as error:
            console.print(f"No snapshot could be saved in {self._folder} ({error.strerror}). Training goes on.")
            return
        for old in [*self._files()[_KEPT:], *self._folder.glob(".*.partial")]:
            old.unlink()

    def latest(self) -> tuple[dict[str, Tensor], dict[str, Any]] | None:
        for path in self._files():
            data = path.read_bytes()
            if path.stem.endswith(_digest(data)):
                tensors = load(data)
                return tensors, json.loads(tensors.pop(_RECORD).numpy().tobytes())
            console.print(f"{path} is damaged, and was discarded.")
            path.unlink(missing_ok=True)
        return None

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob("*.safetensors"), reverse=True)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
