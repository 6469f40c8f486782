"""The seal that a chain holds for each row, kept in a temporary file so that a long chain takes no more memory."""

import sqlite3
from collections.abc import Iterator, Mapping
from typing import Self


def may_reseal(action: str) -> bool:
    """Nothing but a redaction may vouch for a row a second time."""
    return action.endswith(".redacted")


class Seals:
    def __enter__(self) -> Self:
        self._file = sqlite3.connect("")
        self._file.execute("CREATE TABLE seals (id TEXT PRIMARY KEY, seal TEXT, event INTEGER) WITHOUT ROWID")
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, seals: Mapping[str, str], event: int, *, replace: bool) -> None:
        rows = ((row_id, seal, event) for row_id, seal in seals.items())
        self._file.executemany(f"INSERT OR {'REPLACE' if replace else 'IGNORE'} INTO seals VALUES (?, ?, ?)", rows)

    def get(self, row_id: str) -> tuple[str, int]:
        """The seal and its event's number; empty and 0 where there is none."""
        return self._file.execute("SELECT seal, event FROM seals WHERE id = ?", [row_id]).fetchone() or ("", 0)

    def pop(self, row_id: str) -> tuple[str, int]:
        found = self.get(row_id)
        self._file.execute("DELETE FROM seals WHERE id = ?", [row_id])
        return found

    def left(self) -> Iterator[tuple[str, int]]:
        """Each row's id and its event's number."""
        return self._file.execute("SELECT id, event FROM seals ORDER BY event, id")
