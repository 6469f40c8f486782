import json
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from pathlib import Path

import click
from django.conf import settings

from memoryreview import db
from memoryreview.audit.actors import operator
from memoryreview.cli.common import Result, prints, say, store_option, wants_json
from memoryreview.errors import Refusal
from memoryreview.mirrors.folder_links import link_folder
from memoryreview.mirrors.links import release_deletions
from memoryreview.mirrors.reconcile import Deletions, Synced
from memoryreview.stores.manage import find_or_create_store
from memoryreview.text.counting import counted
from memoryreview.worker.links import NOTE_SECONDS, Watcher

_Round = Callable[[], Synced | None]
_REMOTE_SECONDS = 1.0


# Claude Code's project folders have names that begin with a dash.
@click.command(context_settings={"ignore_unknown_options": True})
@store_option
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@click.option("--hosted", metavar="ID", help="Link a memory store that Anthropic hosts, instead of a folder.")
@click.option("--watch", is_flag=True, help="Keep going until stopped.")
@click.option("--url", help="A team's server, instead of this machine's data folder.")
@click.option("--key", envvar="MEMORYREVIEW_KEY", show_envvar=True, help="For --url.")
@click.option("--deletions", type=click.Choice(["confirm", "restore"]), help="What to do with those that were held.")
@prints
def sync(
    store: str,
    folder: Path | None,
    hosted: str | None,
    watch: bool,
    url: str | None,
    key: str | None,
    deletions: Deletions | None,
) -> Result:
    """The link stays, and a running server keeps it in step. The store is made if it is new."""
    if bool(folder) == bool(hosted) or (url and not (folder and key)):
        raise click.UsageError("Give a FOLDER or --hosted. With --url, give a FOLDER and --key.")
    one_round = (
        _remote(store, folder, url, key, deletions)
        if url and folder and key
        else _local(store, folder, hosted, deletions)
    )
    result = one_round() or Synced()
    if watch:
        _watch(one_round, result, _REMOTE_SECONDS if url else NOTE_SECONDS)
    return Result(asdict(result), [*_lines(result)] or ["The notes are in step."])


def _local(store: str, folder: Path | None, hosted: str | None, deletions: Deletions | None) -> _Round:
    watcher = Watcher()
    if folder:
        with db.writing():
            link = link_folder(access := find_or_create_store(operator(), store), folder)
    else:
        from memoryreview.mirrors.hosted.syncing import check_hosted, link_hosted  # The SDK is slow to import.

        check_hosted(operator(), hosted or "")  # Before a store is made for it.
        link = link_hosted(access := find_or_create_store(operator(), store), hosted or "")
    if deletions:
        release_deletions(access, link.id, deletions)

    def one_round() -> Synced | None:
        link.store.refresh_from_db()
        if hosted:
            return watcher.hosted(link)
        result = watcher.notes(link) or _lasting(Synced(**link.result))
        return replace(result, sessions=watcher.transcripts(link), skipped=link.skipped)

    return one_round


def _remote(store: str, folder: Path, url: str, key: str, deletions: Deletions | None) -> _Round:
    from memoryreview.client import RemoteStore
    from memoryreview.mirrors.remote import RemoteLink

    link = RemoteLink(RemoteStore(url, key, store), folder.expanduser().resolve(), settings.HOME)
    once = iter([deletions or "hold"])
    return lambda: link.sync(next(once, "hold"))


def _watch(one_round: _Round, result: Synced | None, seconds: float) -> None:
    """Prints what is new; with --json, one object to a line."""
    told: object = None
    while True:
        if result and (result != _lasting(result) or result != told):
            told = _lasting(result)
            if wants_json():
                click.echo(json.dumps(asdict(result)))
            else:
                for line in _lines(result):
                    say(line)
        time.sleep(seconds)
        try:
            result = one_round()
        except (Refusal, OSError) as error:
            if told != (told := str(error)):
                say(f"Trying again: {error}")
            result = None


def _lasting(result: Synced) -> Synced:
    """What stays true until someone acts on it."""
    return Synced(conflicts=result.conflicts, held=result.held, skipped=result.skipped)


def _lines(result: Synced) -> Iterator[str]:
    deleted, moved = set(result.deleted), {*result.moved, *result.moved.values()}
    yield from (f"Moved {old} to {new}" for old, new in result.moved.items())
    for path in result.pulled:
        if path not in moved:
            yield f"Deleted {path} from the store" if path in deleted else f"Took in {path}"
    for path in result.pushed:
        yield f"Deleted {path} from the linked copy" if path in deleted else f"Wrote {path}"
    if result.sessions:
        yield f"Took in {counted(result.sessions, 'new or grown session')}"
    yield from (f"Awaits review: {path}" for path in result.conflicts)
    yield from (f"Skipped {item['path']}: {item['why']}" for item in result.skipped)
    if result.held:
        yield (
            f"{counted(len(result.held), 'file')} went from one side at once, so nothing was deleted. "
            "Run this again with --deletions confirm, or --deletions restore."
        )
