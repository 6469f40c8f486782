"""Asks the search index whether phrases stand anywhere in a store."""

from collections.abc import Collection, Sequence

from django.db import connection

from memoryreview import db
from memoryreview.stores.access import Access, Right
from memoryreview.stores.search_index import _span
from memoryreview.text.paths import prefix_end

_HOLDS = {
    "sqlite": """search MATCH '"' || phrase || '"'""",
    "postgresql": "terms @@ phraseto_tsquery('stems', phrase)",
}
_MOST_PATHS = 20_000


def found_elsewhere(access: Access, phrases: Sequence[str], paths: Collection[str]) -> set[str]:
    """Those that a readable file holds, other than those at `paths`. A phrase is `searchable` words."""
    prefixes = access.prefixes(Right.READ)
    if not phrases or not prefixes:
        return set()
    paths = list(paths)[:_MOST_PATHS]
    sql = (
        f"WITH wanted (phrase) AS (VALUES {', '.join(['(%s)'] * len(phrases))}) SELECT phrase FROM wanted "
        f"WHERE EXISTS (SELECT 1 FROM search WHERE {_HOLDS[connection.vendor]} AND rowid BETWEEN %s AND %s "
        f"AND path NOT IN ({db.marks(paths)}) AND ({' OR '.join(['path >= %s AND path < %s'] * len(prefixes))}))"
    )
    bounds = [bound for prefix in prefixes for bound in (prefix, prefix_end(prefix))]
    return {phrase for (phrase,) in db.fetch(sql, [*phrases, *_span(access.store), *paths, *bounds])}
