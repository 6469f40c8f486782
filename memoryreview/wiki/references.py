"""Keeps the index of links in step with the files."""

from collections.abc import Sequence

from django.db import connection

from memoryreview import db
from memoryreview.stores.models import Store, Version
from memoryreview.text import frontmatter
from memoryreview.text.compiled import cited_name, page_key
from memoryreview.text.document import BOM, Document
from memoryreview.text.links import NAMED, defined_targets, links, name_key, resolve, wiki_links
from memoryreview.text.paths import MAX_PATH_BYTES
from memoryreview.wiki.models import Reference, Role

NOTE_ENDINGS = (".md", ".markdown", ".txt")
Found = set[tuple[Role, str, str]]


def references_in(path: str, text: str | None) -> Found:
    """Each as its role, key and target."""
    if text is None:
        return set()
    found: Found = {(Role.NAME, name_key(path), "")}
    has_links = "](" in text or "[[" in text or "]:" in text
    if not path.lower().endswith(NOTE_ENDINGS) or not (has_links or text[:20].lstrip(BOM).lstrip().startswith("---")):
        return found
    document = Document.parse(text)
    found.add((Role.NAME, name_key(frontmatter.fields(document).get("name", "")), ""))
    found.add((Role.COMPILED, page_key(document), ""))
    if has_links:
        found.update((Role.LINK, name_key(name), NAMED + name) for name in wiki_links(document))
        for written in (*(link.target for link in links(document)), *defined_targets(document)):
            if name := cited_name(written):
                found.add((Role.CITATION, name, ""))
            elif target := resolve(path, written):
                found.add((Role.LINK, name_key(target), target))
    return {row for row in found if row[1] and _is_storable(row[1]) and _is_storable(row[2])}


def _is_storable(text: str) -> bool:
    return "\0" not in text and len(text.encode()) <= 2 * MAX_PATH_BYTES


def update(store: Store, versions: Sequence[Version]) -> None:
    """Most edits change no link, and cost no query."""
    gone: list[str] = []
    rows: list[list[object]] = []
    for version in versions:
        old, found = version.previous, references_in(version.path, version.text)
        if old and old.text is not None:
            if old.path == version.path and references_in(old.path, old.text) == found:
                continue
            gone.append(old.path)
        rows += [[store.id, version.path, role.value, key, target] for role, key, target in found]
    for paths in db.chunks(gone):
        with connection.cursor() as cursor:
            where = f"store_id = %s AND path IN ({db.marks(paths)})"
            cursor.execute(f"DELETE FROM {Reference._meta.db_table} WHERE {where}", [store.id, *paths])
    db.insert_values(Reference, ("store_id", "path", "role", "key", "target"), rows)
