"""What an actor may do in one store. Every rule takes an `Access` and asks it; every read starts from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import reduce
from operator import or_

from django.db.models import Exists, OuterRef, Q, QuerySet

from memoryreview.audit.actors import Actor
from memoryreview.errors import Forbidden, Invalid, NotFound
from memoryreview.stores.models import Changeset, Grant, Memory, Store, Version
from memoryreview.text.paths import prefix_end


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


def under(prefix: str, field: str = "path") -> Q:
    """A range, because SQLite's LIKE ignores letter case."""
    return Q(**{f"{field}__gte": prefix, f"{field}__lt": prefix_end(prefix)})


@dataclass(frozen=True)
class Access:
    actor: Actor
    store: Store
    grants: tuple[tuple[str, frozenset[Right]], ...]
    """Rights by path prefix."""

    def prefixes(self, right: Right) -> list[str]:
        return [prefix for prefix, rights in self.grants if right in rights]

    def allows(self, right: Right, path: str = "/") -> bool:
        """Without a path, asks about the whole store."""
        return any(right in rights and path.startswith(prefix) for prefix, rights in self.grants)

    def require(self, right: Right, path: str = "/") -> None:
        if not self.allows(right, path):
            raise Forbidden(f"You may not {right} {'in this store as a whole' if path == '/' else f'at {path}'}.")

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
    if actor.is_admin:
        return Store.objects.all()
    return Store.objects.filter(id__in=Grant.objects.filter(holder_id=actor.id).values("store"))


def accesses(actor: Actor, stores: Iterable[Store]) -> list[Access]:
    """Leaves out the stores in which the actor has no grant."""
    if actor.is_admin:
        return [Access(actor, store, (("/", ROLES["owner"]),)) for store in stores]
    grants: dict[str, list[tuple[str, frozenset[Right]]]] = {}
    for store_id, prefix, level in Grant.objects.filter(holder_id=actor.id).values_list("store", "prefix", "level"):
        grants.setdefault(store_id, []).append((prefix, ROLES[level]))
    return [Access(actor, store, tuple(grants[store.id])) for store in stores if store.id in grants]


def open_store(actor: Actor, store_id: str) -> Access:
    if found := accesses(actor, Store.objects.filter(id=store_id)):
        return found[0]
    raise NotFound("There is no such store.")


def find_store(actor: Actor, name_or_id: str) -> Access:
    found = accesses(actor, Store.objects.filter(Q(id=name_or_id) | Q(name=name_or_id)).order_by("created_at"))
    if exact := [access for access in found if access.store.id == name_or_id]:
        return exact[0]
    if not found:
        raise NotFound(f"There is no store called {name_or_id!r}.")
    if len(found) > 1:
        ids = ", ".join(access.store.id for access in found)
        raise Invalid(f"{len(found)} stores are called {name_or_id!r}. Use an id: {ids}.")
    return found[0]
