"""What an actor may do in one store. Every rule takes an `Access` and asks it; every read starts from it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, reduce
from operator import or_

from django.db.models import Exists, OuterRef, Q, QuerySet

from memoryreview import db
from memoryreview.audit.actors import Actor, ActorKind
from memoryreview.audit.chain import locked
from memoryreview.errors import Forbidden, Invalid, NotFound
from memoryreview.stores.models import Changeset, Grant, Memory, Store, Version
from memoryreview.text.content import check_text
from memoryreview.text.paths import ancestors, prefix_end

_NO_STORE = "There is no such store."


class Right(StrEnum):
    READ = "read"
    TRANSCRIPTS = "read transcripts"
    PROPOSE = "propose changes"
    DECIDE = "review"
    WRITE = "write"
    MANAGE = "manage"


ROLES = {
    "auditor": frozenset({Right.READ, Right.TRANSCRIPTS}),
    "reviewer": frozenset({Right.READ, Right.TRANSCRIPTS, Right.PROPOSE, Right.DECIDE}),
    "owner": frozenset(Right),
}
AGENT_RIGHTS = {
    "read": frozenset({Right.READ}),
    "propose": frozenset({Right.READ, Right.PROPOSE}),
    "write": frozenset({Right.WRITE}),
    "transcripts": frozenset({Right.TRANSCRIPTS}),
}

Grants = tuple[tuple[str, frozenset[Right]], ...]
"""Rights by path prefix."""


class NoEntry(NotFound):
    """The store exists, but the actor has no grant in it. It reads as any other store that is not found."""


@cache
def rights_of(level: str) -> frozenset[Right]:
    return ROLES.get(level) or frozenset().union(*(AGENT_RIGHTS[name] for name in level.split(",")))


def under(prefix: str, field: str = "path") -> Q:
    """A range, because SQLite's LIKE ignores letter case."""
    return Q(**{f"{field}__gte": prefix, f"{field}__lt": prefix_end(prefix)})


@dataclass(frozen=True)
class Access:
    actor: Actor
    store: Store
    grants: Grants
    lenders: tuple[str, ...] = ()
    """For a dream: the other stores whose sessions it may read and quote."""

    @contextmanager
    def locked(self) -> Iterator[Store]:
        """The store's row as it is now, in a transaction that no other writer to this store shares."""
        with locked(Store, self.store.id) as store:
            if store.deleted_at:
                raise NotFound(_NO_STORE)
            yield store

    def prefixes(self, right: Right) -> list[str]:
        return [prefix for prefix, rights in self.grants if right in rights]

    def allows(self, right: Right, path: str = "/") -> bool:
        """Without a path, asks about the whole store."""
        return any(right in rights and path.startswith(prefix) for prefix, rights in self.grants)

    def require(self, right: Right, path: str = "/") -> None:
        if not self.allows(right, path):
            where = "in this store as a whole" if path == "/" else f"at {path}"
            raise Forbidden(
                f"You may not {right} {where}.{self._instead(path) if right == Right.WRITE else ''}"
            ).within(self.store.id)

    def require_write(self, path: str) -> None:
        """Writing directly takes the right, and a path that is neither protected nor another agent's."""
        self.require(Right.WRITE, path)
        if guard := self._guard(path):
            raise Forbidden(f"{path} is {guard}.{self._instead(path)}").within(self.store.id)

    def may_write(self, path: str) -> bool:
        return self.allows(Right.WRITE, path) and not self._guard(path)

    def _guard(self, path: str) -> str:
        guards = self.store.guards
        writers = [guards[place] for place in ("/", *ancestors(path), path) if place in guards] if guards else []
        if None in writers:
            return "protected: it changes only by reviewed proposal"
        if any(place.startswith(path + "/") for place in guards):
            return "a folder that holds a protected or reserved path"
        return "reserved for another writer" if writers and writers[-1] != self.actor.id else ""

    def _instead(self, path: str) -> str:
        if not self.allows(Right.PROPOSE, path):
            return " Proposing a change there takes the `propose` right." if self.allows(Right.WRITE, path) else ""
        return f" Propose the change instead{', with POST /api/proposals' * (self.actor.kind == ActorKind.AGENT)}."

    def scope(self, right: Right = Right.READ, field: str = "path") -> Q:
        """Matches the rows whose path the right covers."""
        if self.allows(right):
            return Q()
        return reduce(or_, (under(prefix, field) for prefix in self.prefixes(right)), Q(pk__in=[]))

    def memories(self) -> QuerySet[Memory]:
        return Memory.objects.filter(self.scope(), store=self.store, path__isnull=False)

    def versions(self) -> QuerySet[Version]:
        return Version.objects.filter(self.scope(), store=self.store)

    def changesets(self) -> QuerySet[Changeset]:
        changesets = Changeset.objects.filter(store=self.store)
        if self.allows(Right.READ):
            return changesets
        return changesets.filter(Exists(self.versions().filter(changeset=OuterRef("pk"))))


def visible_stores(actor: Actor) -> QuerySet[Store]:
    stores = Store.objects.filter(deleted_at=None)
    if actor.is_admin:
        return stores
    granted = Grant.objects.filter(holder_id=actor.id).values("store")
    return stores.filter(Q(id__in=granted) | Q(copied_for=actor.id, copied_from__in=granted))


def accesses(actor: Actor, stores: Iterable[Store]) -> list[Access]:
    """Leaves out the stores in which the actor has no grant."""
    stores = [store for store in stores if not store.deleted_at]
    if actor.is_admin:
        rights = ROLES["owner"] - {Right.DECIDE} if actor.kind == ActorKind.AGENT else ROLES["owner"]
        return [Access(actor, store, (("/", rights),)) for store in stores]
    held: dict[str | None, Grants] = defaultdict(tuple)
    for grant in db.select(Grant, "holder_id = %s", [actor.id]):
        held[grant.store_id] += ((grant.prefix, rights_of(grant.level)),)

    def inherited(store: Store) -> Grants:
        """Whoever asked for a dream may read its output store, as far as they may still read the input store."""
        source = held[store.copied_from_id] if store.copied_for == actor.id else ()
        return tuple((prefix, rights & {Right.READ}) for prefix, rights in source if Right.READ in rights)

    found = ((store, held[store.id] + inherited(store)) for store in stores)
    return [Access(actor, store, grants) for store, grants in found if grants]


def open_store(actor: Actor, store_id: str) -> Access:
    stores = db.select(Store, "id = %s", [store_id]) if store_id.isascii() and store_id.isprintable() else []
    if found := accesses(actor, stores):
        return found[0]
    raise NoEntry(_NO_STORE).within(store_id) if stores and not stores[0].deleted_at else NotFound(_NO_STORE)


def find_store(actor: Actor, name_or_id: str) -> Access:
    check_text(name_or_id, "The store's name")
    stores = db.select(Store, "deleted_at IS NULL AND (id = %s OR name = %s) ORDER BY created_at", [name_or_id] * 2)
    found = accesses(actor, stores)
    if exact := [access for access in found if access.store.id == name_or_id]:
        return exact[0]
    if not found:
        raise (NoEntry if stores else NotFound)(f"There is no store called {name_or_id!r}.")
    if len(found) > 1:
        ids = ", ".join(access.store.id for access in found)
        raise Invalid(f"{len(found)} stores are called {name_or_id!r}. Use an id: {ids}.")
    return found[0]


def only_store(actor: Actor) -> Access:
    """The store that is meant when none is named. A dream's output store never is."""
    # Building the queryset of `visible_stores` takes longer than a whole read.
    granted = f"id IN (SELECT store_id FROM {Grant._meta.db_table} WHERE holder_id = %s)"
    everything = "deleted_at IS NULL AND copied_from_id IS NULL"
    found = accesses(actor, db.select(Store, *((everything, []) if actor.is_admin else (granted, [actor.id]))))
    if not found:
        raise Forbidden("You have no grant in any store. Ask an admin for one.")
    if len(found) > 1:
        names = ", ".join(sorted(repr(access.store.name) for access in found)[:20])
        raise Invalid(f"You can enter {len(found)} stores, so name one as `store`: {names}.")
    return found[0]
