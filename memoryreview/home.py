"""The data folder: the embedded database, the secret key and uploads that wait for the worker."""

import fcntl
import os
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

_KEY_FILE = "secret-key"


def private_home() -> Path:
    home = Path(os.environ.get("MEMORYREVIEW_HOME") or user_data_path("memoryreview")).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if home.stat().st_mode & 0o077:
        home.chmod(0o700)
    return home


@contextmanager
def folder_locked(folder: Path) -> Iterator[None]:
    """For a moment's work that must not queue behind the database's writers."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def secret_key(home: Path, if_new: str = "") -> str:
    path = home / _KEY_FILE
    if not path.exists():
        # Linking a finished file into place lets processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(if_new or secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text().strip()


def adopt_secret_key(home: Path, key: str) -> None:
    """The key that was there is set aside, in case another database needs it."""
    while secret_key(home, key) != key:
        (home / _KEY_FILE).rename(home / f"{_KEY_FILE}.replaced-{time.time_ns()}")


def secret_key_is_given() -> bool:
    return bool(os.environ.get("MEMORYREVIEW_SECRET_KEY", "").strip())
