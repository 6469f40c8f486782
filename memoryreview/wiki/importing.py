"""Brings files, folders and zips in as source documents."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import regex

from memoryreview.errors import Invalid, TooLarge
from memoryreview.mirrors.importing import Progress
from memoryreview.mirrors.sources import File, Source
from memoryreview.sources.library import put_source, source_name, visible_sources
from memoryreview.sources.reading import Reading, read_document
from memoryreview.stores.access import Access, Right
from memoryreview.transcripts.cleaning import clean_text

_NAMES = regex.compile(r"\p{Lu}\p{L}+|\p{Lo}+")
_OPENING = 500


@dataclass
class Imported:
    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    skipped: list[dict[str, str]] = field(default_factory=list)
    warnings: list[dict[str, str]] = field(default_factory=list)
    """About documents that came in only in part, or under another name."""


def import_documents(access: Access, places: Sequence[Source], progress: Progress = lambda *_: None) -> Imported:
    """A document is named by its path within its folder. One that cannot be read is skipped, with the reason."""
    access.require(Right.MANAGE)
    imported = Imported(skipped=[{"path": path, "why": why} for place in places for path, why in place.skipped])
    counts = Counter(file.name for place in places for file in place.files)
    named = [
        (
            f"{place.folder.name}/{file.name}" if counts[file.name] > 1 and place.folder else file.name,
            file,
            place.folder,
        )
        for place in places
        for file in place.files
    ]
    seen: set[str] = set()
    for done, (name, file, folder) in enumerate(named):
        progress("documents", done, len(named))
        try:
            reading, origin = _read(file), _origin(folder, file)
            if known := origin and visible_sources(access).filter(origin=origin).values_list("name", flat=True).first():
                name = known
            elif folder:
                name = _free_name(access, usual := source_name(name), folder / file.name, reading.text, seen)
                if name != usual:
                    why = f"It is kept beside {usual}, which is another document. If it is a new version, delete that."
                    imported.warnings.append({"path": name, "why": why})
            if name in seen:
                raise Invalid("Another document in this import has the same name. Rename one.")
            seen.add(name)
            is_known = access.store.sources.filter(name=name, deleted_at=None).exists()
            source, changed = put_source(access, name, reading.text, origin)
        except (Invalid, TooLarge) as refusal:
            imported.skipped.append({"path": name, "why": str(refusal)})
        else:
            imported.warnings += [{"path": name, "why": reading.warning}] * bool(reading.warning)
            (imported.unchanged if not changed else imported.replaced if is_known else imported.added).append(
                source.name
            )
    return imported


def _origin(folder: Path | None, file: File) -> str:
    return hashlib.sha256(os.fsencode(folder / file.name)).hexdigest() if folder else ""


def _free_name(access: Access, name: str, path: Path, text: str, taken: set[str]) -> str:
    """Each client's folder may hold a contract.pdf. One from elsewhere replaces only a version of itself."""
    names = _opening_names(clean_text(text[: 4 * _OPENING]))
    for folder in reversed(path.parts[1 : -name.count("/") - 1]):
        holder = visible_sources(access).filter(name=name).exclude(origin="").first()
        if name not in taken and (not holder or _opening_names(holder.text) == names):
            break
        name = source_name(f"{folder}/{name}")
    return name


def _opening_names(text: str) -> list[str]:
    """The title and the parties. The first few only, so that an edit further on changes nothing."""
    return _NAMES.findall(text[:_OPENING])[:20]


def _read(file: File) -> Reading:
    with file.reading() as stream:
        return read_document(file.name, stream)
