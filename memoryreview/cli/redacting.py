import sys
from collections.abc import Iterator, Sequence

import click

from memoryreview.audit.actors import operator
from memoryreview.cli.common import Result, prints, say
from memoryreview.errors import Invalid
from memoryreview.redaction.text import InStore, checked_reason, owned_stores, preview_text, redact_text
from memoryreview.redaction.traces import TRACES, clear_traces, has_traces
from memoryreview.redaction.versions import preview_version, redact_version
from memoryreview.stores.access import Access, find_store
from memoryreview.text.content import decode
from memoryreview.text.counting import counted
from memoryreview.text.redacting import MAX_CHARACTERS, Needle

_LIMITS = "Backups, exports, linked places' own history, and PostgreSQL's dead rows and log keep what they hold."


@click.command()
@click.option("--store", metavar="S", help="The store's name or id.")
@click.option("--all-stores", is_flag=True, help="Every store, instead of one.")
@click.option("--text", help="The text to erase. - reads it from standard input, out of your shell's history.")
@click.option("--whole-words", is_flag=True, help="Leave it where it is part of a longer word.")
@click.option("--version", "version_id", metavar="ID", help="Erase this past version as a whole instead.")
@click.option("--reason", default="", help="Kept, with who and when.")
@click.option("--preview", is_flag=True, help="Only show what would go.")
@click.option("--yes", is_flag=True, help="Redact without asking.")
@prints
def redact(
    store: str | None,
    all_stores: bool,
    text: str | None,
    whole_words: bool,
    version_id: str | None,
    reason: str,
    preview: bool,
    yes: bool,
) -> Result:
    """It cannot be undone."""
    if bool(store) == all_stores or (text is None) == (version_id is None) or (version_id and all_stores):
        raise click.UsageError("Give --store with --text or --version, or --all-stores with --text.")
    stores = [find_store(operator(), store)] if store else owned_stores(operator())
    reason = reason if preview else checked_reason(reason)
    if text is None:
        return _version(stores[0], version_id or "", reason, preview, yes)
    if text == "-":
        text = decode(sys.stdin.buffer.read(8 * MAX_CHARACTERS))
    needle = Needle(text, whole_words=whole_words)
    plan = preview_text(stores, needle)
    found = [
        {"store_id": each.store.id, "table": table.model._meta.label, "count": len(table.ids)}
        for each in plan
        for table in each.found
    ]
    data = {"found": found, "staying": [name for each in plan for name in each.staying], "redacted": 0, "warnings": []}
    lines = list(_lines(plan)) or ["That text is nowhere here."]
    if preview:
        return Result(data, lines)
    if not any(each.found or each.upload_count for each in plan):
        clear_traces()
        return Result(data, lines, TRACES * has_traces())
    _confirm(lines, yes)
    outcome = redact_text(stores, needle, reason)
    return Result(
        data | {"redacted": outcome.row_count, "warnings": outcome.warnings},
        [f"Erased the text from {counted(outcome.row_count, 'record')}.", *outcome.warnings, _LIMITS],
        TRACES * outcome.has_traces,
    )


def _version(access: Access, version_id: str, reason: str, preview: bool, yes: bool) -> Result:
    plan = preview_version(access, version_id)
    lines = [
        f"The text, path and hash of {plan.version}, and its copy in {counted(plan.copy_count, 'output store')}",
        *(f"All text of proposal #{proposal.number}, {proposal.title}" for proposal in plan.proposals),
    ]
    data = {"version": version_id, "proposals": [proposal.id for proposal in plan.proposals], "redacted": not preview}
    if preview:
        return Result(data, lines)
    _confirm(lines, yes)
    redact_version(access, version_id, reason)
    return Result(data, ["Erased the version.", _LIMITS], TRACES * has_traces())


def _lines(plan: Sequence[InStore]) -> Iterator[str]:
    for each in plan:
        yield f"In {each.store}:"
        for table in each.found:
            yield f"  {table.what}: {len(table.ids):,}"
            for (before, found, after), where in table.examples.items():
                yield f"    {where and where + ': '}{before}«{' '.join(found.split())}»{after}"
        yield from [f"  {counted(each.upload_count, 'waiting upload')}, to be discarded"] * bool(each.upload_count)
        yield from (f"  Stays, as a name in the audit log or a linked place: {name}" for name in each.staying)


def _confirm(lines: Sequence[str], yes: bool) -> None:
    if yes:
        return
    for line in lines:
        say(line)
    if not sys.stdin.isatty():
        raise Invalid("Nothing was redacted. Add --yes to erase this for good.")
    click.confirm("Erase this for good?", abort=True, err=True)
