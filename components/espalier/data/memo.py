"""A per-user store of values that are slow to compute. Deleting it loses only time."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import islice

from platformdirs import user_cache_path

from espalier.parallel import thread_map

_WRITTEN_AT_ONCE = 256


class Memo:
    def __init__(self, name: str) -> None:
        self._path = user_cache_path("espalier", ensure_exists=True) / f"{name}.sqlite"

    def values(self, keys: Sequence[str], compute: Callable[[int], bytes]) -> Iterator[bytes]:
        """Each key's value, in order. `compute` gets the position of a key that is not yet known."""
        with closing(self._connect()) as database:
            missing = {
                key: position
                for position, key in enumerate(keys)
                if not database.execute("SELECT 1 FROM memo WHERE key = ?", (key,)).fetchone()
            }
            computed = zip(missing, thread_map(compute, missing.values()), strict=True)
            while rows := list(islice(computed, _WRITTEN_AT_ONCE)):
                with database:
                    database.executemany("INSERT OR IGNORE INTO memo VALUES (?, ?)", rows)
            for key in keys:
                yield database.execute("SELECT value FROM memo WHERE key = ?", (key,)).fetchone()[0]

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._path, timeout=120)
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS memo (key TEXT PRIMARY KEY, value BLOB)"
        )
        return database
