"""Who may enter a store, and which paths are closed to direct writes."""

from typing import Any

from memoryreview.accounts.models import Agent, User
from memoryreview.audit.chain import record
from memoryreview.errors import Invalid, NotFound
from memoryreview.stores.access import AGENT_RIGHTS, ROLES, Access, Right
from memoryreview.stores.models import Grant
from memoryreview.text.paths import as_prefix

DEFAULT_RIGHTS = "read,propose"


def grant(access: Access, holder: User | Agent, level: str, prefix: str = "/") -> None:
    """`level` is a person's role, or an agent's rights with commas between. It replaces what was at that prefix."""
    prefix = as_prefix(prefix)
    access.require(Right.MANAGE, prefix)
    level = _rights(level) if isinstance(holder, Agent) else _role(level)
    with access.locked() as store:
        if store.memories.filter(path=prefix[:-1]).exists():
            raise Invalid(f"{prefix[:-1]} is a file, and a grant covers a folder.")
        given, _ = Grant.objects.update_or_create(
            store=store, holder_id=holder.id, prefix=prefix, defaults={"level": level}
        )
        record(store, access.actor, "grant.given", **_described(given))


def revoke(access: Access, grant_id: int) -> None:
    with access.locked() as store:
        if not (held := store.grants.filter(access.scope(Right.MANAGE, "prefix"), id=grant_id).first()):
            raise NotFound("There is no such grant.")
        record(store, access.actor, "grant.revoked", **_described(held))
        held.delete()


def guard(access: Access, typed_path: str, writer: Agent | None) -> None:
    """Reserves a file or folder to one agent. With none, protects it: only an applied proposal changes it."""
    access.require(Right.MANAGE)
    with access.locked() as store:
        store.guards = store.guards | {_place(typed_path): writer and writer.id}
        record(store, access.actor, "path.reserved" if writer else "path.protected", holder=writer and writer.id)


def unguard(access: Access, typed_path: str) -> None:
    access.require(Right.MANAGE)
    with access.locked() as store:
        if (place := _place(typed_path)) in store.guards:
            store.guards = {other: writer for other, writer in store.guards.items() if other != place}
            record(store, access.actor, "path.opened")


def _place(typed_path: str) -> str:
    return as_prefix(typed_path).removesuffix("/") or "/"


def _described(given: Grant) -> dict[str, Any]:
    """A prefix is a path, and those stay out of the chain."""
    return {"grant": given.id, "holder": given.holder_id, "level": given.level, "whole_store": given.prefix == "/"}


def _role(typed: str) -> str:
    if (role := typed.strip().lower()) not in ROLES:
        raise Invalid(f"{typed!r} is not a role. Choose from {', '.join(ROLES)}.")
    return role


def _rights(typed: str) -> str:
    names = {name.strip() for name in typed.lower().split(",")} - {""}
    if not names or names - set(AGENT_RIGHTS):
        raise Invalid(f"{typed!r} is not a list of rights. Choose one or more of {', '.join(AGENT_RIGHTS)}.")
    return ",".join(name for name in AGENT_RIGHTS if name in names)
