"""Looks for a piece of text in every table of a store."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Model

from memoryreview.accounts.models import Invitation
from memoryreview.audit.models import Event
from memoryreview.audit.verify import ROWS_AT_ONCE
from memoryreview.redaction.columns import rewritten, text_columns
from memoryreview.redaction.erasing import invited_prefixes
from memoryreview.redaction.proposals import completing
from memoryreview.review.models import Proposal
from memoryreview.stores.belonging import rows_of
from memoryreview.stores.models import Memory, Store, Version
from memoryreview.text.redacting import Needle

_EXAMPLES = 3
_NAMING = ("path", "title", "name")
_NOUNS = {
    "dreams.Answer": "cached answers of a model",
    "dreams.Batch": "requests to a model",
    "dreams.Policy": "dream settings",
    "mirrors.Agreed": "records of linked files",
    "mirrors.HostedVersion": "versions in the hosted history",
    "questions.Scorecard": "runs of the questions",
    "redaction.Redaction": "reasons for redactions",
    "review.Decision": "comments on decisions",
    "review.Mention": "paths in proposals",
    "stores.Memory": "current files",
    "stores.Store": "store settings",
    "stores.Unimported": "names of skipped files",
    "transcripts.Message": "messages in sessions",
    "transcripts.Session": "titles of sessions",
    "wiki.Reference": "entries in the index of links",
}


@dataclass
class Found:
    """The rows of one table that hold the text."""

    model: type[Model]
    ids: list[Any] = field(default_factory=list)
    examples: dict[tuple[str, str, str], str] = field(default_factory=dict)
    """Excerpts, each with the path, title or name of its row."""

    @property
    def what(self) -> str:
        noun = _NOUNS.get(self.model._meta.label, str(self.model._meta.verbose_name_plural))
        return f"{noun[0].upper()}{noun[1:]}"

    def note(self, needle: Needle, row_id: object, text: str, where: str = "") -> None:
        self.ids.append(row_id)
        if len(self.examples) < _EXAMPLES and (excerpt := needle.excerpt(text)):
            self.examples.setdefault(excerpt, where * (where != text))


def find_everywhere(store: Store, needle: Needle) -> list[Found]:
    """Current files first, by the id of their version."""
    tables = {model: find_in(model, store, needle) for model in text_columns() if model is not Memory}
    known = set(tables[Proposal].ids)
    for proposal_id, text in completing(store, needle):
        if proposal_id not in known:
            known.add(proposal_id)
            tables[Proposal].note(needle, proposal_id, text)
    tables[Invitation] = Found(Invitation)
    for prefix in filter(needle.is_in, invited_prefixes(store)):
        tables[Invitation].note(needle, prefix, prefix)
    return [found for found in (find_current(store, needle), tables.pop(Version), *tables.values()) if found.ids]


def find_current(store: Store, needle: Needle) -> Found:
    found = Found(Memory)
    heads = store.memories.exclude(path=None).values_list("head", "head__content", "path")
    for version_id, *texts in heads.iterator(ROWS_AT_ONCE):
        if text := next(filter(needle.is_in, texts), None):
            found.note(needle, version_id, text, texts[1])
    return found


def find_in(model: type[Model], store: Store, needle: Needle) -> Found:
    found, columns = Found(model), text_columns()[model]
    hits: list[str] = []

    def look(text: str) -> str:
        if not hits and needle.is_in(text):
            hits.append(text)
        return text

    rows = rows_of(model, store).values_list("pk", *(column.name for column in columns))
    for row_id, *values in rows.iterator(ROWS_AT_ONCE) if columns else ():
        for column, value in zip(columns, values, strict=True):
            rewritten(column, value, look)
        if hits:
            names = (value for column, value in zip(columns, values, strict=True) if column.name in _NAMING)
            found.note(needle, row_id, hits.pop(), next(names, ""))
    return found


def every_path(stores: Iterable[Store]) -> Iterator[str]:
    for store in stores:
        yield from (*store.guards, *invited_prefixes(store))
        for model, columns in text_columns().items():
            for column in columns:
                if column.name in ("path", "prefix"):
                    yield from filter(None, rows_of(model, store).values_list(column.name, flat=True).iterator())


def names_that_stay(store: Store, needle: Needle) -> list[str]:
    """Who did what is part of the chain itself, and a link needs its address."""
    names = Event.objects.filter(chain_id=store.id).values_list("actor_name", flat=True).distinct()
    return sorted(filter(needle.is_in, {*names, *store.links.values_list("location", flat=True)}))
