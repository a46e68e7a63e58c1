"""Events wait on the disk until each destination has them: in order, and at least once."""

import json
import logging
import sqlite3
import threading
import time
from collections.abc import Mapping
from pathlib import Path

from espalier_edge.watch.destinations import Sender

MOST_WAITING = 100_000

_LONGEST_PAUSE_SECONDS = 30

_log = logging.getLogger(__name__)


def _opened(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, autocommit=True, check_same_thread=False)
    database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA user_version = 1;"
        "CREATE TABLE IF NOT EXISTS events (number INTEGER PRIMARY KEY AUTOINCREMENT, destination, event);"
        "CREATE INDEX IF NOT EXISTS by_destination ON events (destination, number)"
    )
    return database


class Outbox:
    def __init__(self, path: Path, senders: Mapping[str, Sender]) -> None:
        try:
            self._database = _opened(path)
        except sqlite3.OperationalError as error:
            _log.warning("%s cannot be written (%s), so events wait in memory.", path, error)
            self._database = _opened(":memory:")
        self._senders, self._changed, self._closed = senders, threading.Condition(), threading.Event()
        for name in senders:
            threading.Thread(target=self._deliver, args=(name,), daemon=True).start()

    def put(self, event: Mapping[str, object]) -> None:
        encoded = json.dumps(event).encode()
        with self._changed:
            for name in self._senders:
                try:
                    added = self._database.execute("INSERT INTO events VALUES (NULL, ?, ?)", (name, encoded))
                    oldest = (added.lastrowid or 0) - MOST_WAITING * len(self._senders)
                    if self._database.execute("DELETE FROM events WHERE number <= ?", (oldest,)).rowcount:
                        _log.warning("Over %d events are waiting, so the oldest was dropped.", MOST_WAITING)
                except sqlite3.OperationalError as error:
                    _log.warning("An event cannot be queued (%s), so it gets one try.", error)
                    threading.Thread(target=self._senders[name], args=(encoded,), daemon=True).start()
            self._changed.notify_all()

    def close(self, seconds: float) -> bool:
        """Wait this long for the last deliveries. Whether none is left for the next start."""
        with self._changed:
            delivered = self._changed.wait_for(lambda: not any(map(self._first, self._senders)), seconds)
            self._closed.set()
            self._changed.notify_all()
            self._database.close()
        return delivered

    def _first(self, destination: str) -> tuple[int, bytes] | None:
        query = "SELECT number, event FROM events WHERE destination = ? ORDER BY number LIMIT 1"
        return self._database.execute(query, (destination,)).fetchone()  # type: ignore[no-any-return]

    def _deliver(self, destination: str) -> None:
        failures = 0
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed.is_set() or self._first(destination))
                if self._closed.is_set() or not (first := self._first(destination)):
                    return
            try:
                self._senders[destination](first[1])
                with self._changed:
                    if not self._closed.is_set():
                        self._database.execute("DELETE FROM events WHERE number = ?", first[:1])
                    self._changed.notify_all()
                failures = 0
            except (OSError, sqlite3.OperationalError) as error:
                if not failures:
                    _log.warning("Events for the %s are kept until it answers: %s.", destination, error)
                time.sleep(min(0.25 * 2 ** min(failures, 8), _LONGEST_PAUSE_SECONDS))
                failures += 1
