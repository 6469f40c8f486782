"""Makes stores, and changes their settings."""

import secrets
import unicodedata
from collections.abc import Mapping
from typing import Any

from django.utils import timezone

from memoryreview import db
from memoryreview.accounts.people import require_admin
from memoryreview.audit.actors import Actor
from memoryreview.audit.chain import locked, record
from memoryreview.errors import Invalid, NotFound
from memoryreview.jobs.locks import alone_everywhere
from memoryreview.stores.access import Access, Right, accesses, find_store
from memoryreview.stores.models import Store
from memoryreview.text.content import check_label

MAX_METADATA_PAIRS = 16


def create_store(actor: Actor, name: str, description: str = "", metadata: Mapping[str, str] | None = None) -> Access:
    require_admin(actor)
    return accesses(actor, [new_store(actor, name=name, description=description, metadata=dict(metadata or {}))])[0]


def new_store(actor: Actor, **fields: Any) -> Store:
    """The caller answers for the actor's right to it."""
    store = Store(id=db.new_id("memstore"), **fields)
    store.updated_at = store.created_at
    _check(store)
    with db.writing():
        while not store.search_number or Store.objects.filter(search_number=store.search_number).exists():
            store.search_number = secrets.randbits(31)
        db.insert([store])
        with locked(Store, store.id) as store:
            record(store, actor, "store.created", copied_from=store.copied_from_id)
    return store


def find_or_create_store(actor: Actor, name_or_id: str) -> Access:
    with alone_everywhere():
        try:
            return find_store(actor, name_or_id)
        except NotFound:
            if name_or_id.startswith("memstore_"):
                raise
            return create_store(actor, name_or_id)


def configure(
    access: Access,
    *,
    name: str | None = None,
    description: str | None = None,
    metadata: Mapping[str, str | None] | None = None,
    command_line_decides: bool | None = None,
) -> Store:
    """None leaves a setting as it is. `metadata` is merged in, and None there removes a key."""
    access.require(Right.MANAGE)
    with access.locked() as store:
        if store.archived_at:
            raise Invalid("This store is archived, so it cannot be changed.")
        merged = {key: value for key, value in {**store.metadata, **(metadata or {})}.items() if value is not None}
        given = {"name": name, "description": description, "command_line_decides": command_line_decides}
        settings = {field: value for field, value in given.items() if value is not None} | {"metadata": merged}
        if changed := {field: value for field, value in settings.items() if value != getattr(store, field)}:
            vars(store).update(changed, updated_at=timezone.now())
            _check(store)
            record(store, access.actor, "store.configured", changed=sorted(changed))
    return store


def archive_store(access: Access) -> Store:
    """For good. Its files can still be read, deleted and redacted."""
    access.require(Right.MANAGE)
    with access.locked() as store:
        if not store.archived_at:
            store.archived_at = store.updated_at = timezone.now()
            record(store, access.actor, "store.archived")
    return store


def _check(store: Store) -> None:
    check_label(store.name, "A store's name", 255)
    check_label(store.description, "A store's description", 1024)
    if not store.name.strip() or any(unicodedata.category(char) == "Cc" for char in store.name):
        raise Invalid("A store's name cannot be empty or hold control characters.")
    if len(store.metadata) > MAX_METADATA_PAIRS or "" in store.metadata:
        raise Invalid(f"Metadata takes {MAX_METADATA_PAIRS} pairs at most, and no empty key.")
    for key, value in store.metadata.items():
        check_label(key, "A metadata key", 64)
        check_label(value, "A metadata value", 512)
