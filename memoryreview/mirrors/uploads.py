"""Keeps uploaded files in the data folder until the worker has imported them."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings

from memoryreview import db
from memoryreview.accounts.keys import actor_today
from memoryreview.audit.models import by
from memoryreview.jobs.broker import announce
from memoryreview.jobs.leases import Lease
from memoryreview.mirrors.importing import import_sources, require_importer
from memoryreview.mirrors.models import Upload
from memoryreview.mirrors.sources import from_zip, is_zip, on_disk, unwrapped
from memoryreview.stores.access import Access, open_store

MAX_UPLOAD_BYTES = 4 * 2**30


def upload_folder(upload_id: str) -> Path:
    """Holds the files as 0, 1, 2 and so on: a name from a browser never reaches the disk."""
    folder: Path = settings.HOME / "uploads" / upload_id
    return folder


def start_upload(access: Access, upload_id: str, files: Sequence[tuple[str, float | None]]) -> Upload:
    require_importer(access)
    with db.writing():
        upload = Upload.objects.create(
            id=upload_id,
            kind=Upload.KIND,
            lane=f"upload {access.store.id}",
            store=access.store,
            files=files,
            **by(access.actor),
        )
        announce(upload)
    return upload


def run_upload(lease: Lease) -> None:
    upload = Upload.objects.get(pk=lease.job.pk)
    folder = upload_folder(upload.id)
    files = []
    for number, (name, modified) in enumerate(upload.files):
        path = folder / str(number)
        moment = datetime.fromtimestamp(modified, UTC) if modified else None
        files.append(replace(on_disk(name, str(path), path.stat()), modified=moment))
    with ExitStack() as closing:
        access = open_store(actor_today(upload), upload.store_id)
        zips = [file for file in files if is_zip(file) and "/" not in file.name]
        sources = [unwrapped([file for file in files if file not in zips]), *(from_zip(z, closing) for z in zips)]
        summary = import_sources(access, sources, lease.report)
    with lease.finishing():
        upload.summary, upload.files = asdict(summary), []
        upload.save(update_fields=["summary", "files"])


def discard_finished_uploads() -> None:
    """Uploads hold transcripts with their secrets unmasked, so they stay no longer than their job."""
    folders = {folder.name: folder for folder in upload_folder("").glob("*")}
    jobs = {upload.id: upload for upload in Upload.objects.filter(id__in=folders).only("status")}
    for name, folder in folders.items():
        abandoned = name not in jobs and datetime.now(UTC).timestamp() - folder.stat().st_mtime > 86_400
        if abandoned or (name in jobs and not jobs[name].active):
            shutil.rmtree(folder, ignore_errors=True)
