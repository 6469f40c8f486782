"""Brings files, folders and zips in as source documents."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from memoryreview.errors import Invalid, TooLarge
from memoryreview.mirrors.importing import Progress
from memoryreview.mirrors.sources import File, Source
from memoryreview.sources.library import put_source
from memoryreview.sources.reading import Reading, read_document
from memoryreview.stores.access import Access, Right


@dataclass
class Imported:
    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    skipped: list[dict[str, str]] = field(default_factory=list)
    warnings: list[dict[str, str]] = field(default_factory=list)
    """About documents that came in only in part."""


def import_documents(access: Access, places: Sequence[Source], progress: Progress = lambda *_: None) -> Imported:
    """A document is named by its path within its folder. One that cannot be read is skipped, with the reason."""
    access.require(Right.MANAGE)
    imported = Imported(skipped=[{"path": path, "why": why} for place in places for path, why in place.skipped])
    counts = Counter(file.name for place in places for file in place.files)
    named = [
        (f"{place.folder.name}/{file.name}" if counts[file.name] > 1 and place.folder else file.name, file)
        for place in places
        for file in place.files
    ]
    seen = set()
    for done, (name, file) in enumerate(named):
        progress("documents", done, len(named))
        try:
            if name in seen:
                raise Invalid("Another document in this import has the same name. Rename one.")
            seen.add(name)
            is_known = access.store.sources.filter(name=name, deleted_at=None).exists()
            source, changed = put_source(access, name, (reading := _read(file)).text)
        except (Invalid, TooLarge) as refusal:
            imported.skipped.append({"path": name, "why": str(refusal)})
        else:
            imported.warnings += [{"path": name, "why": reading.warning}] * bool(reading.warning)
            (imported.unchanged if not changed else imported.replaced if is_known else imported.added).append(
                source.name
            )
    return imported


def _read(file: File) -> Reading:
    try:
        with file.open() as stream:
            return read_document(file.name, stream)
    except OSError as error:
        raise Invalid(f"It cannot be read: {error.strerror or error}.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError):
        raise Invalid("It is damaged inside its zip.") from None
