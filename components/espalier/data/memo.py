"""A per-user store of values that are slow to compute. Deleting it loses only time."""

import sqlite3
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import Self

from platformdirs import user_cache_path

from espalier.parallel import thread_map

_WRITTEN_AT_ONCE = 256


def cache_folder() -> Path:
    return user_cache_path("espalier", ensure_exists=True)


class Memo:
    def __init__(self, name: str) -> None:
        self._database = sqlite3.connect(cache_folder() / f"{name}.sqlite", timeout=120)
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS memo (key TEXT PRIMARY KEY, value BLOB)"
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._database.close()

    def __contains__(self, key: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM memo WHERE key = ?", (key,)).fetchone())

    def __getitem__(self, key: str) -> bytes:
        return bytes(self._database.execute("SELECT value FROM memo WHERE key = ?", (key,)).fetchone()[0])

    def __setitem__(self, key: str, value: bytes) -> None:
        self._store([(key, value)])

    def fill(self, keys: Sequence[str], compute: Callable[[int], bytes]) -> None:
        """`compute` gets the position of each key that has no value yet, and runs on every core."""
        missing = {key: position for position, key in enumerate(keys) if key not in self}
        computed = zip(missing, thread_map(compute, missing.values()), strict=True)
        while rows := list(islice(computed, _WRITTEN_AT_ONCE)):
            self._store(rows)

    def _store(self, rows: list[tuple[str, bytes]]) -> None:
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO memo VALUES (?, ?)", rows)
