"""The server's child processes. They import this module before Django is set up."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.conf import settings

from memoryreview.home import folder_locked
from memoryreview.operations.tallies import Tallies, share

STOP_SECONDS = 3


def web_process(parent: int, host: str, tallies: Tallies) -> Callable[..., Any]:
    from memoryreview.wsgi import application  # isort: split
    from memoryreview.jobs.locks import let_go_when_frozen

    let_go_when_frozen()
    with folder_locked(settings.HOME):
        share(tallies)
    settings.ALLOWED_HOSTS.append(host)
    end_with(parent)
    return application


@contextmanager
def worker_process() -> Iterator[None]:
    """Keeps a worker running beside the server."""
    command = [sys.executable, "-P", "-m", "memoryreview", "worker", f"--parent={os.getpid()}"]
    # In a session of its own, Ctrl-C does not reach it, and so is not mistaken for a crash.
    start = partial(subprocess.Popen, command, stdin=subprocess.DEVNULL, start_new_session=True)
    process, stopping = start(), threading.Event()

    def restart() -> None:
        nonlocal process
        while not stopping.wait(1):
            if process.poll() is not None:
                process = start()

    threading.Thread(target=restart, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        process.terminate()
        try:
            process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()


def end_with(parent: int) -> None:
    """A killed server must not leave a process behind that holds its port."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(STOP_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
