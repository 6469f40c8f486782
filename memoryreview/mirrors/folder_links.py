"""Keeps a folder on this machine in step with a store in this database."""

from pathlib import Path

from django.conf import settings

from memoryreview.accounts.people import require_admin
from memoryreview.errors import Invalid
from memoryreview.mirrors.importing import import_transcripts
from memoryreview.mirrors.links import add_link, link_access, save_link, sync_files, syncing
from memoryreview.mirrors.models import Link
from memoryreview.mirrors.notes import note_unimported
from memoryreview.mirrors.project import Project, memory_root_of
from memoryreview.mirrors.reconcile import Synced
from memoryreview.mirrors.sources import shown
from memoryreview.stores.access import Access


def link_folder(access: Access, folder: Path) -> Link:
    """A folder that is linked already may be missing: that is for the sync to report."""
    require_admin(access.actor)
    folder = folder.expanduser().resolve()
    others = Link.objects.filter(kind=Link.FOLDER)
    if known := others.filter(location=str(folder)).first():
        return add_link(access, Link.FOLDER, known.location)
    for other in (settings.HOME, *map(Path, others.values_list("location", flat=True))):
        if folder.is_relative_to(other) or other.is_relative_to(folder):
            what = "the data folder" if other == settings.HOME else "linked already"
            raise Invalid(f"{folder} overlaps {other}, which is {what}.")
    return add_link(access, Link.FOLDER, str(folder), memory_root_of(folder))


def project_of(link: Link) -> Project:
    return Project(Path(link.location), link.memory_root)


def sync_notes(link: Link, project: Project) -> Synced:
    with syncing(link):
        access = link_access(link)
        if not link.memory_root:
            project.look(set(access.memories().values_list("path", flat=True)))
        result = sync_files(link, project.notes, str(project.notes.root), project.notes.dated)
        if result.skipped:
            note_unimported(access, [item["path"] for item in result.skipped])
    return result


def sync_transcripts(link: Link, project: Project) -> int:
    """Returns how many sessions are new or have grown. It needs no lock: a turn is stored once, whoever brings it."""
    access = link_access(link)
    files = project.look(set() if link.memory_root else set(access.memories().values_list("path", flat=True)))
    read = Link.objects.filter(id=link.id).values_list("cursors", flat=True).first()
    link.cursors = read or {}
    stamps = {shown(file.name): file.stamp for file in files}
    if read is None or read.get("transcripts") == stamps:
        return 0
    unchanged = {name for name, stamp in read.get("transcripts", {}).items() if stamps.get(name) == stamp}
    summary = import_transcripts(access, [file for file in files if shown(file.name) not in unchanged])
    skipped = [item for item in read.get("skipped", []) if item["path"] in unchanged] + summary.skipped
    save_link(link, cursors={"transcripts": stamps, "skipped": skipped})
    return summary.sessions
