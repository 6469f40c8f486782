"""Tells SQLite's query planner that a store is large.

Left to itself, it takes any index to narrow a table to ten rows, and so may walk a whole store to find one file's
versions. Fixed statistics give the same plans on every installation from its first day, with no ANALYZE to schedule.
"""

from collections.abc import Iterator, Sequence

from django.db import connection

from memoryreview import db

_TABLE_ROWS, _STORE_ROWS, _FEW_ROWS = 1_000_000, 20_000, 10
_OWNERS = ("store_id", "chain_id")
# After the store, these have a handful of values.
_BROAD = {"place", "reader", "risk", "role", "standing", "state"}
_INDEXES = """
    SELECT tables.name, indexes.name, indexes."unique",
        (SELECT group_concat(name) FROM (SELECT name FROM pragma_index_info(indexes.name) ORDER BY seqno))
    FROM sqlite_master tables, pragma_index_list(tables.name) indexes
    WHERE tables.type = 'table' AND NOT indexes.partial
"""


def describe_indexes(**_: object) -> None:
    if connection.vendor != "sqlite":
        return
    described = [
        (table, index, " ".join(map(str, _rows_per_prefix(columns.split(","), is_unique))))
        for table, index, is_unique, columns in db.fetch(_INDEXES, [])
        if columns and columns.startswith(_OWNERS)
    ]
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE sqlite_master")  # Makes the table,
        cursor.execute("DELETE FROM sqlite_stat1")
        cursor.executemany("INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)", described)
        cursor.execute("ANALYZE sqlite_master")  # and reads it.


def _rows_per_prefix(columns: Sequence[str], is_unique: bool) -> Iterator[int]:
    """The table's rows, then how many share a value of the first column, of the first two, and so on."""
    yield _TABLE_ROWS
    rows = _STORE_ROWS
    for column in columns[1:]:
        yield rows
        rows = max(rows // 4, 1) if column in _BROAD else min(max(rows // 2, 1), _FEW_ROWS)
    yield 1 if is_unique else rows
