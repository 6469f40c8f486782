"""Reads of single files and versions, within the reader's scope."""

from memoryreview.errors import NotFound
from memoryreview.stores.access import Access, Right
from memoryreview.stores.current import heads
from memoryreview.stores.models import Version


def read_file(access: Access, path: str) -> Version:
    if access.allows(Right.READ, path) and (head := heads(access.store, [path]).get(path)):
        return head
    raise NotFound(f"There is no file at {path}.")


def visible_previous(access: Access, version: Version) -> Version | None:
    """A file that was moved into the reader's scope begins there, as far as they can tell."""
    previous = version.previous
    return previous if previous and access.allows(Right.READ, previous.path) else None
