import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click

from memoryreview.audit.actors import operator
from memoryreview.cli.common import Result, prints, store_option, wants_json
from memoryreview.errors import Conflict, Invalid, TooLarge
from memoryreview.mirrors.disk import drafting
from memoryreview.mirrors.exporting import export_folder, export_zip
from memoryreview.mirrors.importing import Progress, Skipped, import_sources
from memoryreview.mirrors.sources import Source, from_disk, shown
from memoryreview.sources.reading import read_document
from memoryreview.stores.access import find_store
from memoryreview.stores.manage import find_or_create_store
from memoryreview.text.counting import counted
from memoryreview.text.moments import moment_meant
from memoryreview.transcripts.sessions import oldest_first, session_json, visible_sessions
from memoryreview.wiki.importing import Imported, import_documents


# Claude Code's project folders have names that begin with a dash.
@click.command("import", context_settings={"ignore_unknown_options": True})
@store_option
@click.option("--sources", "documents", is_flag=True, help="They are documents to compile into a wiki.")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@prints
def import_(store: str, documents: bool, paths: tuple[Path, ...]) -> Result:
    """The store is made if it is new. Importing again adds only what is new."""
    with ExitStack() as closing, _progress_bar() as progress:
        sources = [from_disk(path, closing) for path in paths]
        if documents:
            return _documents(store, sources, progress)
        summary = import_sources(partial(find_or_create_store, operator(), store), sources, progress)
    if not summary.store_id and summary.skipped:
        return _nothing_read(asdict(summary), summary.skipped)
    summary.store_id = summary.store_id or find_or_create_store(operator(), store).store.id
    headline = f"Imported {counted(summary.memories, 'file')} and {counted(summary.sessions, 'session')} into {store}."
    return Result(asdict(summary), [*_skipped(summary.skipped), headline])


def _nothing_read(data: object, skipped: Skipped) -> Result:
    first, others = skipped[0], len(skipped) - 1
    why = f"{first['path']}: {first['why']}" + f" {others:,} more could not be used either." * bool(others)
    return Result(data, _skipped(skipped) if others else [], f"Nothing was imported. {why}")


def _documents(store: str, sources: Sequence[Source], progress: Progress) -> Result:
    counts = {"store_id": None, "memories": 0, "sessions": 0, "sources": 0}
    if skipped := _if_no_document(sources):
        return _nothing_read(counts | asdict(Imported(skipped=skipped)), skipped)
    access = find_or_create_store(operator(), store)
    imported = import_documents(access, sources, progress)
    number = len(imported.added) + len(imported.replaced)
    lines = [
        *_skipped(imported.skipped),
        *(f"{item['path']}: {item['why']}" for item in imported.warnings),
        *(f"Replaced {name}" for name in imported.replaced),
        f"Imported {counted(number, 'source')} into {access.store.name}."
        + f" {len(imported.unchanged):,} had not changed." * bool(imported.unchanged)
        + " The next dream compiles the wiki." * bool(number),
    ]
    return Result({**counts, "store_id": access.store.id, "sources": number, **asdict(imported)}, lines)


def _if_no_document(sources: Sequence[Source]) -> Skipped:
    """Why each file cannot be read; nothing as soon as one can."""
    skipped = [item for source in sources for item in source.skipped]
    for file in (file for source in sources for file in source.files):
        try:
            with file.reading() as stream:
                read_document(file.name, stream)
        except (Invalid, TooLarge) as refusal:
            skipped.append((file.name, str(refusal)))
        else:
            return []
    return [{"path": shown(name), "why": why} for name, why in skipped]


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich import console, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Looking", total=None)
        yield lambda step, done, total: bar.update(task, description=f"Reading {step}", completed=done, total=total)


def _skipped(skipped: Skipped) -> list[str]:
    return [f"Skipped {item['path']}: {item['why']}" for item in skipped]


@click.command()
@store_option
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--at", metavar="MOMENT", help="As the store was then, such as 2026-03-01T14:30Z.")
@prints
def export(store: str, folder: Path, at: str | None) -> Result:
    """DIR can be the agent's own folder: no text there that the store has not seen is lost. A DIR.zip makes a zip."""
    access, moment = find_store(operator(), store), moment_meant(at) if at else None
    if folder.suffix.lower() == ".zip":
        if folder.exists():
            raise Conflict(f"{folder} exists already. Remove it, or give another name.")
        with drafting(folder, None) as stream:
            export_zip(access, stream, moment)
        return Result({"zip": str(folder)}, [f"Exported to {folder}."])
    result = export_folder(access, folder, moment)
    lines = [
        *(f"Removed {path}" for path in result.removed),
        *(f"Left {path} as it is: it changed on disk, and not in the store." for path in result.kept),
        *_skipped(result.skipped),
        f"Exported {counted(result.files, 'file')} to {result.folder}.",
    ]
    failure = f"Could not write {', '.join(item['path'] for item in result.skipped[:5])}." if result.skipped else ""
    return Result(asdict(result), lines, failure)


@click.command()
@store_option
@prints
def sessions(store: str) -> Result:
    found = list(oldest_first(visible_sessions(find_store(operator(), store))))
    if wants_json():
        return Result({"sessions": [session_json(session) for session in found]}, [])
    return Result(
        None, [f"{s.id}  {counted(s.message_count, 'message'):>15}  {s.title}" for s in found] or ["No sessions."]
    )
