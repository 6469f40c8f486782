"""Where a store's text can be. Every text and JSON column of its tables counts, unless it is named here."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeAlias

from django.db.models import CharField, Field, JSONField, Model, TextField

from memoryreview.stores.belonging import store_tables

Column: TypeAlias = "Field[Any, Any]"

FREE_OF_STORE_TEXT = {
    "account.EmailAddress",
    "account.EmailConfirmation",
    "accounts.AccountsChain",
    "accounts.Invitation",  # But for the names of folders: see `change_invitations`.
    "accounts.Agent",
    "accounts.Key",
    "accounts.User",
    "audit.Event",
    "auth.Group",
    "auth.Permission",
    "contenttypes.ContentType",
    "jobs.Job",  # Each row is part of a dream, an upload or the like, and is covered as that.
    "mfa.Authenticator",
    "sessions.Session",
    "socialaccount.SocialAccount",
    "socialaccount.SocialApp",
    "socialaccount.SocialToken",
}
"""The tables with text that belong to no store. A test fails for one that is missing here."""

_OWN_WORDS = re.compile(
    r"(\w+_)?(id|ids|sha256|seal|salt|key|digest|gist|kind|state|status|verdict|at|speaker)|actor_\w+|\w+_by"
)
"""Names of columns and JSON keys that hold ids, digests, times and choices, or who did something."""
_KEPT = {
    "dreams.Dream": ("model", "model_used", "held_back"),
    "dreams.Policy": ("model",),
    "jobs.Job": ("lane", "step"),
    "mirrors.Agreed": ("place", "waiting"),
    "mirrors.HostedVersion": ("operation",),
    "mirrors.Link": ("location", "memory_root", "deletions"),
    "notices.Channel": ("service", "encrypted_url", "encrypted_secret", "origin", "told_proposals"),
    "review.Proposal": ("question", "undoes"),
    "review.Receipt": ("preview",),
    "stores.Changeset": ("cause", "undoes"),
    "stores.Grant": ("level",),
    "stores.Store": ("chain_head", "copied_for"),
    "stores.Version": ("operation", "origins"),
    "transcripts.Message": ("role",),
    "transcripts.Session": ("source",),
    "trust.Check": ("finding_data",),
    "trust.Tally": ("standing",),
    "wiki.Offer": ("subject", "pages"),
}
_FREE_FORM = {"stores.Store.metadata", "transcripts.Message.input"}
"""JSON in which the keys and numbers are also someone's text."""
_ID = re.compile(r"[a-z]+_[0-9a-f]{23}")
_FIELD_NAME = re.compile(r"[a-z][a-z0-9_]*")
_LINE = re.compile(r"[^\n]*\n")


def holds_text(column: Column) -> bool:
    return isinstance(column, CharField | TextField | JSONField)


@cache
def text_columns() -> Mapping[type[Model], list[Column]]:
    """Has every table of a store, also those with no such column."""
    return {
        model: [
            column
            for column in model._meta.concrete_fields
            if holds_text(column)
            and not (column.primary_key or column.choices)
            and (isinstance(column, TextField) or not _OWN_WORDS.fullmatch(column.name))
            and column.name not in (*_KEPT.get(model._meta.label, ()), *_KEPT.get(column.model._meta.label, ()))
        ]
        for model in store_tables()
    }


def blank(column: Column) -> object:
    if column.null:
        return None
    return [] if isinstance(column, JSONField) and not column.has_default() else column.get_default()


def rewritten(column: Column, value: Any, change: Callable[[str], str]) -> Any:
    """The value with `change` made to each text in it. JSON keeps its shape."""
    if isinstance(value, str):
        return change(value)
    return _in_json(value, change, f"{column.model._meta.label}.{column.name}" in _FREE_FORM)


def _in_json(value: Any, change: Callable[[str], str], is_free: bool) -> Any:
    if isinstance(value, str):
        return value if not is_free and _ID.fullmatch(value) else change(value)
    if isinstance(value, list):
        if value and all(isinstance(item, str) and _LINE.fullmatch(item) for item in value):
            return _LINE.findall(change("".join(value)))  # A patch's lines, over which the text may be wrapped.
        return [_in_json(item, change, is_free) for item in value]
    if isinstance(value, dict):
        result = {}
        for key, item in value.items():
            is_name = not is_free and _FIELD_NAME.fullmatch(key)
            new_key = key if is_name else change(key)
            while new_key != key and (new_key in value or new_key in result):
                new_key += "_"
            result[new_key] = item if is_name and _OWN_WORDS.fullmatch(key) else _in_json(item, change, is_free)
        return result
    if is_free and type(value) in (int, float) and (changed := change(str(value))) != str(value):
        return changed
    return value
