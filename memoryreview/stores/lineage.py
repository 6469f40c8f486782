"""Which version brought in each line of a file. A commit works it out once, so blame never walks the history."""

from collections.abc import Collection, Sequence
from itertools import groupby

from django.db.models import QuerySet

from memoryreview import db
from memoryreview.stores.models import Version
from memoryreview.text.document import bare_lines
from memoryreview.text.patch import matching_blocks


def line_origins(version: Version) -> list[int]:
    """For each line, the number of the oldest version through which it runs unbroken."""
    if not version.origins:
        return [version.number] * len(bare_lines(version.content))
    runs = (run.split("x") for run in version.origins.split())
    return [origin for number, length in runs for origin in [int(number)] * int(length)]


def origins_after(previous: Version, content: str, number: int) -> str:
    """The value of `Version.origins` for the version with this number and content."""
    lines, earlier = bare_lines(content), line_origins(previous)
    origins = [number] * len(lines)
    for old, new, size in matching_blocks(bare_lines(previous.content), lines):
        origins[new : new + size] = earlier[old : old + size]
    return " ".join(f"{origin}x{len(list(run))}" for origin, run in groupby(origins))


def origins_kept(previous: Version, content: str, number: int) -> str:
    """A redaction leaves every line in its place, and each still comes from whoever wrote it."""
    return previous.origins or f"{previous.number}x{len(bare_lines(content))}"


def numbered(store_id: str, numbers: Collection[int]) -> dict[int, Version]:
    """Without their text. The caller answers for who sees them."""
    return {v.number: v for chunk in db.chunks(sorted(numbers)) for v in _numbered(store_id, chunk)}


@db.prepared
def _numbered(store_id: str, numbers: Sequence[int]) -> QuerySet[Version]:
    return Version.objects.filter(store=store_id, number__in=numbers).defer("content", "origins")


def line_versions(versions: Sequence[Version]) -> list[list[Version]]:
    """For each of one store's versions, the version that brought in each of its lines."""
    origins = [line_origins(version) for version in versions]
    known = {version.number: version for version in versions}
    if missing := set().union(*origins) - set(known):
        known |= numbered(versions[0].store_id, missing)
    return [[known[number] for number in numbers] for numbers in origins]
