import os
import socket
from contextlib import nullcontext
from functools import partial

import click
from django.conf import settings
from django.db import connections
from django.urls import reverse

from memoryreview.accounts.people import has_admin, setup_token
from memoryreview.audit.actors import operator
from memoryreview.cli.common import prepare_database
from memoryreview.cli.processes import STOP_SECONDS, web_process, worker_process
from memoryreview.demo.store import open_demo
from memoryreview.errors import Invalid
from memoryreview.operations.tallies import Tallies
from memoryreview.worker.running import see_through

_REQUEST_THREADS = 8


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, type=click.IntRange(1, 65535), show_default=True)
@click.option("--demo", is_flag=True, help="Add the demo store, with a dream's proposals to review.")
@click.option("--processes", default=1, type=click.IntRange(1, 64), show_default=True, help="Web processes.")
@click.option("--no-worker", is_flag=True, help="Leave jobs and schedules to workers that you start yourself.")
def serve(host: str, port: int, demo: bool, processes: int, no_worker: bool) -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    address = _free_address(host, port)
    prepare_database()
    if demo and (first := open_demo(operator())[1]):
        for dream in first.store.dreams.order_by("created_at"):
            see_through(dream)
    shown = "127.0.0.1" if address in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    url = settings.PUBLIC_URL or f"http://{shown}:{port}"
    click.echo(f"memoryreview is at {url}/ and keeps its data in {settings.HOME}")
    if not has_admin():
        click.echo(
            f"\nOpen this one-time link to create the admin:\n\n  {url}{reverse('setup', args=[setup_token()])}\n"
        )
    connections.close_all()
    server = Granian(
        "memoryreview",
        address,
        port,
        interface=Interfaces.WSGI,
        workers=processes,
        websockets=False,
        blocking_threads=_REQUEST_THREADS,
        blocking_threads_idle_timeout=600,
        backpressure_timeout=10_000,
        respawn_failed_workers=True,
        workers_kill_timeout=STOP_SECONDS,
        log_level=LogLevels.error,
        # Its own handler would print errors' messages, which can quote memory.
        log_dictconfig={"loggers": {}},
    )
    with nullcontext() if no_worker else worker_process():
        server.serve(target_loader=partial(web_process, os.getpid(), shown, Tallies(processes)), wrap_loader=False)


def _free_address(host: str, port: int) -> str:
    """The server shares ports with other processes, so without this a second one would start in silence."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server((str(address[0]), port), family=family).close()
    except OSError as error:
        raise Invalid(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port.") from None
    return str(address[0])
