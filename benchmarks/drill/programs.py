"""Processes that the drill starts. It signals only these and their children, by pid."""

import signal
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

PATIENCE = 180
"""Seconds. Generous, because only a failing run waits this long."""


class Stuck(Exception):
    pass


def happens(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.1)
    return True


def wait_for(condition: Callable[[], object], what: str) -> None:
    if not happens(condition, PATIENCE):
        raise Stuck(f"Waited {PATIENCE} s for {what}.")


def free_ports(first: int) -> Iterator[int]:
    """Not those that the system hands out: a client could be given one while its server is down."""
    for port in range(first, first + 100):
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            continue
        yield port


class Program:
    def __init__(self, command: Sequence[object], log: Path, stop_signal: int = signal.SIGKILL, **options: Any) -> None:
        self.command, self.log, self.stop_signal, self.options = list(map(str, command)), log, stop_signal, options
        self.lock = threading.RLock()
        """Hold it to keep the program down."""
        self._start()

    def _start(self) -> None:
        pipes: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.process = subprocess.Popen(self.command, start_new_session=True, **pipes, **self.options)
        # Through a pipe, so that a limit on the size of files spares the log.
        threading.Thread(target=self._keep_log, args=[self.process], daemon=True).start()

    def _keep_log(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout
        with process.stdout, self.log.open("ab", buffering=0) as log:
            log.writelines(process.stdout)

    def revive(self) -> None:
        """As a service manager would."""
        if self.lock.acquire(blocking=False):
            if self.process.poll() is not None:
                self._start()
            self.lock.release()

    def family(self) -> list[psutil.Process]:
        """Itself first."""
        with suppress(psutil.NoSuchProcess):
            if self.process.poll() is None:
                parent = psutil.Process(self.process.pid)
                return [parent, *parent.children(recursive=True)]
        return []

    def stop(self, how: int | None = None) -> None:
        with self.lock:
            family = self.family()
            if (how := how or self.stop_signal) != signal.SIGKILL:
                send(how, family[:1])
                with suppress(subprocess.TimeoutExpired):
                    self.process.wait(30)
            send(signal.SIGKILL, family)
            self.process.wait()


def send(how: int, processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        # psutil refuses a pid that has since gone to another process.
        with suppress(psutil.NoSuchProcess):
            process.send_signal(how)
