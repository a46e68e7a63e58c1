"""The controller's SQLite file: JSON documents by kind and name, and the audit log."""

import sqlite3
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from espalier_edge.errors import InputError

FORMAT = 1

Row = tuple[str, str, str]
"""A kind, a name and a document."""


class Audit(NamedTuple):
    actor: str
    action: str
    subject: str
    detail: str = ""


class Database:
    def __init__(self, path: Path) -> None:
        try:
            self._connection = sqlite3.connect(path, check_same_thread=False)
            if (found := self._connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise InputError(f"{path} has format {found}; this release reads up to {FORMAT}. Upgrade Espalier.")
            self._connection.executescript(
                f"PRAGMA journal_mode = WAL; PRAGMA user_version = {FORMAT};"
                "CREATE TABLE IF NOT EXISTS documents (kind, name, document, PRIMARY KEY (kind, name));"
                "CREATE TABLE IF NOT EXISTS audit (time, actor, action, subject, detail)"
            )
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path} cannot be used ({error}). Free some space, or restore a backup.") from error

    def documents(self, kind: str) -> dict[str, str]:
        return dict(self._connection.execute("SELECT name, document FROM documents WHERE kind = ?", (kind,)))

    def store(self, rows: Iterable[Row], *audits: Audit) -> None:
        """All or nothing, so that no decision is without its line in the log."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        with self._connection:
            self._connection.executemany("REPLACE INTO documents VALUES (?, ?, ?)", rows)
            self._connection.executemany("INSERT INTO audit VALUES (?, ?, ?, ?, ?)", [(now, *each) for each in audits])

    def audit(self, count: int) -> list[dict[str, str]]:
        """The latest, oldest first."""
        rows = self._connection.execute("SELECT * FROM audit ORDER BY rowid DESC LIMIT ?", (count,)).fetchall()
        return [dict(zip(("time", *Audit._fields), row, strict=True)) for row in reversed(rows)]
