"""Writes a store's files to a folder or a zip, byte for byte."""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import IO

from django.utils.text import slugify

from memoryreview import db
from memoryreview.errors import Conflict, Invalid
from memoryreview.mirrors.agreement import Place
from memoryreview.mirrors.disk import discard_if_draft, drafting
from memoryreview.mirrors.sources import cause_of
from memoryreview.stores.access import Access
from memoryreview.stores.models import Version
from memoryreview.stores.moments import files_at, moment_at
from memoryreview.text.content import decode, sha256


@dataclass
class Exported:
    folder: str
    files: int = 0
    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """Changed or deleted on disk, and not in the store: the disk's state is the newer one."""
    skipped: list[dict[str, str]] = field(default_factory=list)


def _current(access: Access, at: datetime | None) -> Iterator[Version]:
    """As the files stood at that moment, without those whose text has been redacted since."""
    if at:
        return files_at(access, moment_at(access, at)).iterator(200)
    return Version.objects.filter(id__in=access.memories().values("head")).order_by("path").iterator(200)


def export_zip(access: Access, stream: IO[bytes], at: datetime | None = None) -> str:
    """Returns the name of the one folder inside."""
    folder = slugify(access.store.name, allow_unicode=True) or "store"
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for head in _current(access, at):
            archive.writestr(folder + head.path, head.content)
    return folder


def export_folder(access: Access, folder: Path, at: datetime | None = None) -> Exported:
    """Loses no text on disk: if it would have to, it writes nothing."""
    folder = folder.resolve()
    if not Place(access.store, folder).was_imported() and Place(access.store, folder / "memory").was_imported():
        folder /= "memory"
    if folder.is_file():
        raise Invalid(f"{folder} is a file. Give a folder, or a name that ends in .zip.")
    folder.mkdir(parents=True, exist_ok=True)
    if at and any(folder.iterdir()):
        raise Conflict(f"{folder} is not empty. An earlier moment is exported only to an empty folder.")
    place, result = Place(access.store, None if at else folder), Exported(str(folder))
    with db.reading():
        current = {head.path: head for head in _current(access, at)}
        ever = set(access.versions().exclude(path="").values_list("path", flat=True).distinct())
    ever |= place.agreements().keys()
    on_disk = {path: text for path in ever if (text := _read(folder / path[1:])) is not None}
    last_seen = place.last_seen(ever, on_disk)

    def known(path: str) -> bool:
        text = on_disk[path]
        return text == last_seen.get(path) or access.versions().filter(path=path, sha256=sha256(text)).exists()

    differing = [path for path, head in current.items() if on_disk.get(path) != head.content]
    if on_disk and place.was_imported():
        result.kept = [path for path in differing if last_seen.get(path) == current[path].content]
    wanted = sorted(set(differing) - set(result.kept))
    if unseen := [path for path in wanted if path in on_disk and not known(path)]:
        raise Conflict(
            f"Nothing was written, because {', '.join(unseen[:5])}{' and more' * (len(unseen) > 5)} in {folder} "
            "holds text that the store has not seen. Import that folder first, then export again."
        )
    for path in sorted(filter(known, on_disk.keys() - current.keys())):
        (folder / path[1:]).unlink()
        result.removed.append(path)
    for parent in {(folder / path[1:]).parent for path in current}:
        for hidden in parent.glob(".*") if parent.resolve() == parent else ():
            discard_if_draft(hidden)
    for path in wanted:
        try:
            _write(folder / path[1:], current[path].content, over=on_disk.get(path))
        except (Invalid, OSError) as error:
            result.skipped.append({"path": path, "why": cause_of(error)})
    equal = current.keys() - {*result.kept, *(item["path"] for item in result.skipped)}
    place.save({path: current[path].content for path in equal}, imported=place.was_imported())
    result.files = len(equal)
    return result


def _read(target: Path) -> str | None:
    """None where there is no text file of the folder's own."""
    try:
        return decode(target.read_bytes()) if target.is_file() and target.resolve() == target else None
    except (Invalid, OSError):
        return None


def _write(target: Path, content: str, over: str | None) -> None:
    def check() -> None:
        if _read(target) != over:
            raise Invalid("It changed on disk just now.")

    if target.resolve() != target:
        raise Invalid("A link on disk leads somewhere else.")
    with drafting(target, None if over is None else check, durably=over is not None) as stream:
        stream.write(content.encode())
