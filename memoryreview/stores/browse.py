"""Reads of single files and versions, within the reader's scope."""

from django.db.models import QuerySet

from memoryreview import db
from memoryreview.errors import NotFound
from memoryreview.stores.access import Access, Right
from memoryreview.stores.current import heads
from memoryreview.stores.models import Memory, Version
from memoryreview.text.content import check_text
from memoryreview.text.paths import as_prefix, check_path, prefix_end

# What `version_json` shows.
_LISTED = ("path", "sha256", "size", "operation", "created_at", "written_at", "actor_kind", "actor_name", "redacted_at")


def read_file(access: Access, path: str) -> Version:
    check_path(path)
    if access.allows(Right.READ, path) and (head := heads(access.store, [path]).get(path)):
        return head
    raise NotFound(f"There is no file at {path}.")


def files_under(access: Access, prefix: str = "/", after: str = "") -> QuerySet[Memory]:
    """In order of path, which is also the cursor: a page neither skips nor repeats when files come and go."""
    return _files_between(access, *_bounds(prefix, after))


def paths_under(access: Access, prefix: str) -> list[str]:
    """In order. They come as one text, which is several times quicker than a row for each."""
    joined = files_under(access, prefix).aggregate(paths=db.Lines("path"))["paths"]
    return sorted(joined.split("\n")) if joined else []


def _bounds(prefix: str, after: str) -> tuple[str, str]:
    check_text(after, "The cursor")
    return max(prefix := as_prefix(prefix), after), prefix_end(prefix)


def _files_between(access: Access, after: str, before: str) -> QuerySet[Memory]:
    return access.memories().filter(path__gt=after, path__lt=before).order_by("path")


def versions_at(access: Access, path: str) -> QuerySet[Version]:
    """Newest first, across renames, of the file that is or last was at this path."""
    return versions_of(access, memory_at(access, path))


def versions_of(access: Access, memory_id: str) -> QuerySet[Version]:
    return access.versions().filter(memory=memory_id).order_by("-number")


def memory_at(access: Access, path: str) -> str:
    """The id of the file that is or last was at this path."""
    check_path(path)
    for memory in _now_at(access, path):
        return memory.id
    for version in _last_at(access, path):
        return version.memory_id
    raise NotFound(f"There has been no file at {path}.")


@db.prepared
def _now_at(access: Access, path: str) -> QuerySet[Memory]:
    return access.memories().filter(path=path).only("id")


@db.prepared
def _last_at(access: Access, path: str) -> QuerySet[Version]:
    return access.versions().filter(path=path).order_by("-number").only("memory")[:1]


def visible_previous(access: Access, version: Version) -> Version | None:
    """A file that was moved into the reader's scope begins there, as far as they can tell."""
    previous = version.previous
    return previous if previous and access.allows(Right.READ, previous.path or "/") else None


def heads_under(access: Access, prefix: str, after: str, limit: int, *, with_content: bool = False) -> list[Version]:
    """One page of `files_under`, as each file's current version."""
    return _heads(access, *_bounds(prefix, after), limit=limit, with_content=with_content)


@db.prepared
def _heads(access: Access, after: str, before: str, *, limit: int, with_content: bool) -> QuerySet[Version]:
    page = Version.objects.filter(id__in=_files_between(access, after, before).values("head")[:limit]).order_by("path")
    return page if with_content else page.only(*_LISTED)


def history(access: Access, path: str, after: str, limit: int, *, with_content: bool = False) -> list[Version]:
    """One page of `versions_at`. `after` is the id of the last version on the page before."""
    check_text(after, "The cursor")
    return _history(access, memory_at(access, path), after, limit=limit, with_content=with_content)


@db.prepared
def _history(access: Access, memory_id: str, after: str, *, limit: int, with_content: bool) -> QuerySet[Version]:
    versions = versions_of(access, memory_id)
    if after:
        versions = versions.filter(number__lt=Version.objects.filter(id=after).values("number"))
    return (versions if with_content else versions.only(*_LISTED))[:limit]
