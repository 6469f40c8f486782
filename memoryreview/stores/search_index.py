"""The full-text index of current files: FTS5 on SQLite, tsvector on PostgreSQL.

A row's number is its store's search number, then its version's number, so one store is one range of the index.
"""

from collections.abc import Collection, Sequence
from typing import Any

from django.db import connection

from memoryreview import db
from memoryreview.stores.models import Operation, Store, Version
from memoryreview.text.paths import prefix_end
from memoryreview.text.terms import is_half_a_pair, searchable

_STORE_SPAN = 2**32
_CREATE = {
    "sqlite": ["CREATE VIRTUAL TABLE search USING fts5(path UNINDEXED, name, body, tokenize = 'porter ascii')"],
    "postgresql": [
        # The built-in English configuration drops stop words, which may be the very thing that someone looks for.
        "CREATE TEXT SEARCH DICTIONARY stems (TEMPLATE = snowball, LANGUAGE = english)",
        "CREATE TEXT SEARCH CONFIGURATION stems (COPY = simple)",
        "ALTER TEXT SEARCH CONFIGURATION stems ALTER MAPPING FOR asciiword WITH stems",
        'CREATE TABLE search (rowid bigint PRIMARY KEY, path text COLLATE "C" NOT NULL, terms tsvector NOT NULL)',
        "CREATE INDEX search_terms ON search USING gin (terms)",
    ],
}
_INSERT = {
    "sqlite": "INSERT INTO search (rowid, path, name, body) VALUES (%s, %s, %s, %s)",
    "postgresql": (
        "INSERT INTO search VALUES (%s, %s, setweight(to_tsvector('stems', %s), 'B') || to_tsvector('stems', %s))"
    ),
}
_FIND = {
    "sqlite": "SELECT rowid FROM search WHERE search MATCH %s AND {} ORDER BY bm25(search, 0, 4, 1) LIMIT %s",
    "postgresql": (
        "SELECT rowid FROM search, to_tsquery('stems', %s) query WHERE terms @@ query AND {} "
        "ORDER BY ts_rank(terms, query, 1) DESC, rowid LIMIT %s"
    ),
}
_HOLDS = {
    "sqlite": """search MATCH '"' || phrase || '"'""",
    "postgresql": "terms @@ phraseto_tsquery('stems', phrase)",
}
_MOST_PATHS = 20_000


def create(apps: Any, schema_editor: Any) -> None:
    for statement in _CREATE[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def update(store: Store, versions: Sequence[Version]) -> None:
    first = store.search_number * _STORE_SPAN
    replaced = sorted((first + version.previous.number,) for version in versions if version.previous)
    rows = [
        (first + version.number, version.path, searchable(version.path), searchable(version.content))
        for version in versions
        if version.operation != Operation.DELETED
    ]
    with connection.cursor() as cursor:
        cursor.executemany("DELETE FROM search WHERE rowid = %s", replaced)
        cursor.executemany(_INSERT[connection.vendor], rows)


def find(store: Store, terms: Sequence[str], prefixes: Sequence[str], limit: int, *, every_term: bool) -> list[int]:
    """Version numbers, best first. A term holds only letters and digits, so it cannot be read as an operator."""
    if connection.vendor == "sqlite":
        query = (" AND " if every_term else " OR ").join(f'"{term}"' + "*" * is_half_a_pair(term) for term in terms)
    else:
        query = (" & " if every_term else " | ").join(f"'{term}'" + ":*" * is_half_a_pair(term) for term in terms)
    where, values = _within(store, prefixes)
    return [row % _STORE_SPAN for (row,) in db.fetch(_FIND[connection.vendor].format(where), [query, *values, limit])]


def held(store: Store, phrases: Sequence[str], prefixes: Sequence[str], besides: Collection[str]) -> set[str]:
    """Those that stand in some file, other than the ones at the paths `besides`. A phrase is `searchable` words."""
    if not phrases or not prefixes:
        return set()
    paths = list(besides)[:_MOST_PATHS]
    where, values = _within(store, prefixes)
    sql = (
        f"WITH wanted (phrase) AS (VALUES {', '.join(['(%s)'] * len(phrases))}) SELECT phrase FROM wanted WHERE EXISTS "
        f"(SELECT 1 FROM search WHERE {_HOLDS[connection.vendor]} AND {where} AND path NOT IN ({db.marks(paths)}))"
    )
    return {phrase for (phrase,) in db.fetch(sql, [*phrases, *values, *paths])}


def _within(store: Store, prefixes: Sequence[str]) -> tuple[str, list[object]]:
    where, values = "rowid BETWEEN %s AND %s", list[object](_span(store))
    if "/" not in prefixes:
        where += f" AND ({' OR '.join(['path >= %s AND path < %s'] * len(prefixes))})"
        values += [bound for prefix in prefixes for bound in (prefix, prefix_end(prefix))]
    return where, values


def remove_store(store: Store) -> None:
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM search WHERE rowid BETWEEN %s AND %s", _span(store))


def purge() -> None:
    """FTS5 keeps a removed row's words until its segments are merged."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO search (search) VALUES ('optimize')")


def _span(store: Store) -> tuple[int, int]:
    return store.search_number * _STORE_SPAN, (store.search_number + 1) * _STORE_SPAN - 1
