"""Reads of single files and versions, within the reader's scope."""

from django.db.models import QuerySet

from memoryreview.errors import NotFound
from memoryreview.stores.access import Access, Right, under
from memoryreview.stores.current import heads
from memoryreview.stores.models import Memory, Version
from memoryreview.text.content import check_text
from memoryreview.text.paths import as_prefix, check_path


def read_file(access: Access, path: str) -> Version:
    check_path(path)
    if access.allows(Right.READ, path) and (head := heads(access.store, [path]).get(path)):
        return head
    raise NotFound(f"There is no file at {path}.")


def files_under(access: Access, prefix: str = "/", after: str = "") -> QuerySet[Memory]:
    """In order of path, which is also the cursor: a page neither skips nor repeats when files come and go."""
    check_text(after, "The cursor")
    return access.memories().filter(under(as_prefix(prefix)), path__gt=after).order_by("path")


def versions_at(access: Access, path: str) -> QuerySet[Version]:
    """Newest first, across renames, of the file that is or last was at this path."""
    check_path(path)
    if not (
        memory_id := access.versions().filter(path=path).order_by("-number").values_list("memory", flat=True).first()
    ):
        raise NotFound(f"There has been no file at {path}.")
    return access.versions().filter(memory=memory_id).order_by("-number")


def visible_previous(access: Access, version: Version) -> Version | None:
    """A file that was moved into the reader's scope begins there, as far as they can tell."""
    previous = version.previous
    return previous if previous and access.allows(Right.READ, previous.path or "/") else None


def heads_under(access: Access, prefix: str, after: str, limit: int, *, with_content: bool = False) -> list[Version]:
    """One page of `files_under`, as each file's current version."""
    page = Version.objects.filter(id__in=files_under(access, prefix, after).values("head")[:limit]).order_by("path")
    return list(page if with_content else page.defer("content"))


def history(access: Access, path: str, after: str, limit: int, *, with_content: bool = False) -> list[Version]:
    """One page of `versions_at`. `after` is the id of the last version on the page before."""
    check_text(after, "The cursor")
    versions = versions_at(access, path)
    if after:
        versions = versions.filter(number__lt=Version.objects.filter(id=after).values("number"))
    return list((versions if with_content else versions.defer("content"))[:limit])
