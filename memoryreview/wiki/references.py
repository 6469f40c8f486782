"""Keeps the index of links in step with the files."""

from collections.abc import Sequence

from django.db import connection

from memoryreview import db
from memoryreview.stores.models import Store, Version
from memoryreview.text import frontmatter
from memoryreview.text.compiled import cited_name, page_key
from memoryreview.text.document import BOM, Document
from memoryreview.text.links import NAMED, links, name_key, resolve, wiki_links
from memoryreview.text.paths import MAX_PATH_BYTES
from memoryreview.wiki.models import Reference, Role

NOTE_ENDINGS = (".md", ".markdown", ".txt")
Found = set[tuple[Role, str, str]]


def references_in(path: str, text: str | None) -> Found:
    """Each as its role, key and target."""
    if text is None:
        return set()
    found: Found = {(Role.NAME, name_key(path), "")}
    has_links = "](" in text or "[[" in text
    if not path.lower().endswith(NOTE_ENDINGS) or not (has_links or text[:20].lstrip(BOM).lstrip().startswith("---")):
        return found
    document = Document.parse(text)
    found.add((Role.NAME, name_key(frontmatter.fields(document).get("name", "")), ""))
    found.add((Role.COMPILED, page_key(document), ""))
    if has_links:
        found.update((Role.LINK, name_key(name), NAMED + name) for name in wiki_links(document))
        for link in links(document):
            if name := cited_name(link.target):
                found.add((Role.CITATION, name, ""))
            elif target := resolve(path, link.target):
                found.add((Role.LINK, name_key(target), target))
    return {row for row in found if row[1] and _is_storable(row[1]) and _is_storable(row[2])}


def _is_storable(text: str) -> bool:
    return "\0" not in text and len(text.encode()) <= 2 * MAX_PATH_BYTES


def update(store: Store, versions: Sequence[Version]) -> None:
    """Most edits change no link, and cost no query."""
    gone: list[str] = []
    rows: list[tuple[str, str, int, str, str]] = []
    for version in versions:
        old, found = version.previous, references_in(version.path, version.text)
        if old and old.text is not None:
            if old.path == version.path and references_in(old.path, old.text) == found:
                continue
            gone.append(old.path)
        rows += [(store.id, version.path, role.value, key, target) for role, key, target in found]
    table = Reference._meta.db_table
    if gone or rows:
        with connection.cursor() as cursor:
            for paths in db.chunks(gone):
                cursor.execute(
                    f"DELETE FROM {table} WHERE store_id = %s AND path IN ({db.marks(paths)})", [store.id, *paths]
                )
            cursor.executemany(
                f'INSERT INTO {table} (store_id, path, role, "key", target) VALUES (%s, %s, %s, %s, %s)', rows
            )
