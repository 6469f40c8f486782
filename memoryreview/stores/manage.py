"""Makes stores, changes their settings, and says who may enter."""

import unicodedata

from django.utils import timezone

from memoryreview import db
from memoryreview.accounts.models import User
from memoryreview.accounts.people import require_admin
from memoryreview.audit.actors import Actor
from memoryreview.audit.chain import locked, record
from memoryreview.errors import Invalid, NotFound
from memoryreview.stores.access import ROLES, Access, Right, accesses, find_store
from memoryreview.stores.models import Grant, Store
from memoryreview.text.content import check_label
from memoryreview.text.paths import as_prefix


def create_store(actor: Actor, name: str, description: str = "") -> Access:
    require_admin(actor)
    _check(name, description)
    with db.writing():
        store = Store.objects.create(id=db.new_id("memstore"), name=name, description=description)
        with locked(Store, store.id) as store:
            record(store, actor, "store.created")
    return accesses(actor, [store])[0]


def find_or_create_store(actor: Actor, name_or_id: str) -> Access:
    with db.alone():
        try:
            return find_store(actor, name_or_id)
        except NotFound:
            if name_or_id.startswith("memstore_"):
                raise
            return create_store(actor, name_or_id)


def configure(access: Access, *, name: str, description: str, command_line_decides: bool) -> None:
    access.require(Right.MANAGE)
    _check(name, description)
    with locked(Store, access.store.id) as store:
        store.name, store.description, store.updated_at = name, description, timezone.now()
        store.command_line_decides = command_line_decides
        record(store, access.actor, "store.configured", command_line_decides=command_line_decides)


def _check(name: str, description: str) -> None:
    check_label(name, "A store's name", 255)
    check_label(description, "A store's description", 1024)
    if not name.strip() or any(unicodedata.category(char) == "Cc" for char in name):
        raise Invalid("A store's name cannot be empty or hold control characters.")


def grant(access: Access, person: User, role: str, prefix: str = "/") -> None:
    """Replaces what the person had at that prefix."""
    prefix, role = as_prefix(prefix), role.strip().lower()
    access.require(Right.MANAGE, prefix)
    if role not in ROLES:
        raise Invalid(f"{role!r} is not a role. Choose from {', '.join(ROLES)}.")
    with locked(Store, access.store.id) as store:
        Grant.objects.update_or_create(store=store, holder_id=person.id, prefix=prefix, defaults={"level": role})
        record(store, access.actor, "grant.given", holder=person.id, level=role, whole_store=prefix == "/")


def revoke(access: Access, grant_id: int) -> None:
    with locked(Store, access.store.id) as store:
        if not (held := store.grants.filter(access.scope(Right.MANAGE, "prefix"), id=grant_id).first()):
            raise NotFound("There is no such grant.")
        held.delete()
        record(store, access.actor, "grant.revoked", holder=held.holder_id, level=held.level)
