"""Folders go between pods through the object store, named by their content. So Kubeflow's cache, which is keyed on a
step's arguments, is keyed on content."""

import hashlib
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from espalier.outcome import mark_skipped
from espalier.parallel import thread_map
from espalier_edge.errors import InputError
from espalier_edge.files import sha256_of
from espalier_fleet.storage import S3_CONNECTIONS, StoreError, open_store

SKIPPED = "skipped"
"""Stands for the output of a step that a slot never has, and that so gets no pod."""

_SETTING = "cluster.store"


class Transport:
    def __init__(self, location: str) -> None:
        self.store = open_store(location, _SETTING)

    def publish(self, folder: Path) -> str:
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        names = (path.relative_to(folder).as_posix() for path in files)
        listing = json.dumps(dict(zip(names, thread_map(self._put, files, S3_CONNECTIONS), strict=True))).encode()
        digest = hashlib.sha256(listing).hexdigest()
        self.store.write(f"folders/{digest}", listing)
        return digest

    def fetch(self, digest: str, folder: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        if digest == SKIPPED:
            mark_skipped(folder)
            return folder
        listing = self.store.read(f"folders/{digest}")
        if listing is None or hashlib.sha256(listing).hexdigest() != digest:
            raise InputError(f"{_SETTING} has lost a result that Kubeflow remembers. Submit once with --afresh.")

        def get(entry: tuple[str, str]) -> None:
            self.store.download(f"files/{entry[1]}", folder / entry[0])
            if sha256_of(folder / entry[0]) != entry[1]:
                raise InputError(f"{_SETTING}: files/{entry[1]} is damaged. Delete it, and submit once with --afresh.")

        list(thread_map(get, json.loads(listing).items(), S3_CONNECTIONS))
        return folder

    def carried(self, name: str) -> str | None:
        """What the last run left of an output that carries over."""
        stored = self.store.read(f"carried/{name}")
        return stored.decode() if stored else None

    def carry(self, name: str, old: str | None, new: str) -> None:
        def swap(stored: bytes | None) -> bytes:
            if (stored.decode() if stored else None) not in (old, new):
                raise InputError(f"Another run changed the {name} in {_SETTING} meanwhile. Run again.")
            return new.encode()

        if new != old:
            self.store.update(f"carried/{name}", swap)

    @contextmanager
    def mirroring(self, folder: Path, task: str, seconds: float) -> Iterator[None]:
        """Keep a task's snapshots in the store too, so that its next try finds them on another node."""
        prefix, ended = f"resume/{task}", threading.Event()
        stored = set(self.store.keys(prefix))
        for key in stored:
            self.store.download(key, folder / key.removeprefix(f"{prefix}/"))

        def mirror() -> None:
            with suppress(StoreError, FileNotFoundError):  # the next snapshot gets another try
                present = {f"{prefix}/{path.relative_to(folder)}": path for path in folder.glob("*/*.safetensors")}
                for key in present.keys() - stored:
                    self.store.upload(key, present[key])
                    stored.add(key)
                for key in stored - present.keys():
                    self.store.delete(key)
                    stored.remove(key)

        def keep_mirroring() -> None:
            while not ended.wait(max(seconds / 4, 0.1)):
                mirror()

        thread = threading.Thread(target=keep_mirroring)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()
            mirror()

    def _put(self, path: Path) -> str:
        digest = sha256_of(path)
        if not self.store.has(f"files/{digest}"):
            self.store.upload(f"files/{digest}", path)
        return digest
