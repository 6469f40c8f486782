"""Writes a store's files to a folder or a zip, byte for byte."""

import os
import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from django.utils.text import slugify

from memoryreview import db
from memoryreview.errors import Invalid
from memoryreview.mirrors.agreement import agree
from memoryreview.stores.access import Access
from memoryreview.stores.models import Version
from memoryreview.text.content import decode, sha256


@dataclass
class Exported:
    files: int = 0
    removed: list[str] = field(default_factory=list)
    skipped: list[dict[str, str]] = field(default_factory=list)


def _current(access: Access) -> Iterator[tuple[str, str, str]]:
    heads = Version.objects.filter(id__in=access.memories().values("head"))
    return heads.order_by("path").values_list("id", "path", "content").iterator(200)


def export_zip(access: Access, stream: IO[bytes]) -> str:
    """Returns the name of the one folder inside."""
    folder = slugify(access.store.name, allow_unicode=True) or "store"
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for _, path, content in _current(access):
            archive.writestr(folder + path, content)
    return folder


def export_folder(access: Access, folder: Path) -> Exported:
    """Replaces or removes a file on disk only if the store's history holds its text, so that nothing is lost."""
    folder.mkdir(parents=True, exist_ok=True)
    folder = folder.resolve()
    result, written = Exported(), {}
    with db.reading():
        gone = set(access.versions().values_list("path", flat=True).distinct())
        for path in sorted(gone - set(access.memories().values_list("path", flat=True))):
            target = folder / path[1:]
            if os.path.isfile(target) and target.resolve() == target and _in_history(access, path, target):  # noqa: PTH113
                target.unlink()
                result.removed.append(path)
        for version_id, path, content in _current(access):
            try:
                _write(access, path, content.encode(), folder / path[1:])
                written[path] = version_id
            except (Invalid, OSError) as error:
                result.skipped.append({"path": path, "why": getattr(error, "strerror", None) or str(error)})
    agree(access.store, folder, written)
    result.files = len(written)
    return result


def _in_history(access: Access, path: str, target: Path) -> bool:
    try:
        return access.versions().filter(path=path, sha256=sha256(decode(target.read_bytes()))).exists()
    except Invalid:
        return False


def _write(access: Access, path: str, data: bytes, target: Path) -> None:
    if target.resolve() != target:
        raise Invalid("A link on disk leads somewhere else.")
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as stream:
            stream.write(data)
    elif target.read_bytes() != data:
        if not _in_history(access, path, target):
            raise Invalid("The file on disk has text that the store has never seen. Import it, or move it away.")
        draft = target.with_name(db.new_id(".memoryreview"))
        draft.write_bytes(data)
        shutil.copymode(target, draft)
        draft.replace(target)
