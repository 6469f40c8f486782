"""Two ways to leave the installation without room. Neither fills a real disk."""

import os
import resource
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.drill.site import Site
from tests.support.services import unprivileged

_MEGABYTES = 768


@contextmanager
def small_disk(folder: Path, may_mount: bool) -> Iterator[None]:
    """Mounts a tmpfs on the folder, where that is allowed."""
    mount = ["mount", "-t", "tmpfs", "-o", f"size={_MEGABYTES}m,mode=700", "drill", str(folder)]
    mounted = may_mount and subprocess.run(mount, capture_output=True).returncode == 0
    try:
        yield
    finally:
        if mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


def method(site: Site) -> str:
    if site.data.is_mount():
        return "tmpfs"
    return "file-size limit" if shutil.which("prlimit") else ""


@contextmanager
def full(site: Site, room: int) -> Iterator[None]:
    """`room` bytes are left, so that it runs out in the middle of a write."""
    if not site.team:
        # Otherwise writes go on for a long time, into the part of its log that SQLite has used before.
        site.peek("PRAGMA wal_checkpoint(TRUNCATE)")
    with _filled(site.data, room) if site.data.is_mount() else _limited(site, room):
        yield


@contextmanager
def _filled(mount: Path, room: int) -> Iterator[None]:
    ballast = mount / "ballast"
    try:
        with ballast.open("wb", buffering=0) as file, suppress(OSError):
            for _ in range(_MEGABYTES):
                file.write(bytes(2**20))
        os.truncate(ballast, max(ballast.stat().st_size - room, 0))
        yield
    finally:
        ballast.unlink()


@contextmanager
def _limited(site: Site, room: int) -> Iterator[None]:
    """No process that writes to the database may write past that many bytes of any file."""

    def limit(size: int) -> None:
        # As the processes' own user, and twice, for a child that was born during the first pass.
        for name in (["postgresql"] if site.team else list(site.programs)) * 2:
            for process in site.programs[name].family():
                command = ["prlimit", f"--pid={process.pid}", f"--fsize={size}:"]
                subprocess.run(command, capture_output=True, **(unprivileged() if site.team else {}))

    limit(room)
    try:
        yield
    finally:
        limit(resource.getrlimit(resource.RLIMIT_FSIZE)[0])
