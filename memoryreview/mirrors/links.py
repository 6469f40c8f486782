"""Links a store to another place, and runs one round of keeping them in step."""

import fcntl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import cast

from django.conf import settings
from django.utils import timezone

from memoryreview import db
from memoryreview.accounts.people import require_admin
from memoryreview.audit.actors import Actor, ActorKind
from memoryreview.audit.chain import record
from memoryreview.audit.models import by
from memoryreview.errors import Conflict, NotFound, Refusal
from memoryreview.mirrors.agreement import Place
from memoryreview.mirrors.home import StoreSide
from memoryreview.mirrors.models import Link
from memoryreview.mirrors.reconcile import Deletions, Synced, reconcile
from memoryreview.mirrors.sides import Side
from memoryreview.stores.access import Access, Right
from memoryreview.stores.models import Store
from memoryreview.stores.writes import Dated, Write

_RIGHTS = frozenset({Right.READ, Right.PROPOSE, Right.WRITE})


def add_link(access: Access, kind: str, location: str, memory_root: str = "") -> Link:
    """It reaches the server's own disk or API key, so it takes an admin. Linking again gives the same link."""
    require_admin(access.actor)
    with access.locked() as store:
        if link := Link.objects.filter(kind=kind, location=location).select_related("store").first():
            if link.store_id != store.id:
                raise Conflict(f"{location} is linked to the store {link.store.name!r}. Unlink it there first.")
            return link
        link = Link.objects.create(
            id=db.new_id("link"), store=store, kind=kind, location=location, memory_root=memory_root, **by(access.actor)
        )
        record(store, access.actor, "link.added", link=link.id, kind=kind)
    return link


def remove_link(access: Access, link_id: str) -> None:
    """Nothing changes on either side."""
    access.require(Right.MANAGE)
    with access.locked() as store:
        if not store.links.filter(id=link_id).delete()[0]:
            raise NotFound("There is no such link.")
        record(store, access.actor, "link.removed", link=link_id)


def release_deletions(access: Access, link_id: str, choice: Deletions) -> None:
    """For the deletions that are held now. The next round carries it out."""
    access.require(Right.MANAGE)
    with access.locked() as store:
        if not store.links.filter(id=link_id).update(deletions=choice):
            raise NotFound("There is no such link.")
        record(store, access.actor, "link.released", link=link_id, choice=choice)


def link_access(link: Link) -> Access:
    """What comes through a link is attributed to it. It can never decide."""
    name = f"{'folder' if link.kind == Link.FOLDER else 'hosted store'} {link.location[-200:]}"
    return Access(Actor(ActorKind.LINK, link.id, name), Store.objects.get(id=link.store_id), (("/", _RIGHTS),))


@contextmanager
def syncing(link: Link) -> Iterator[None]:
    """One round at a time, whichever process runs it. A refusal is kept for the link's page, and raised."""
    with (settings.HOME / f"{link.id}.lock").open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            link.refresh_from_db()
        except Link.DoesNotExist:
            raise NotFound("The link has been removed.") from None
        try:
            yield
        except (Refusal, OSError) as error:
            if link.error != str(error):
                save_link(link, error=str(error))
            raise


def sync_files(link: Link, theirs: Side, place: str, dated: Callable[[Write], Dated | None] = lambda _: None) -> Synced:
    """Call it inside `syncing`."""
    access = link_access(link)
    memo = Place(access.store, place)
    ours = StoreSide(access, is_first_run=link.synced_at is None, dated=dated)
    choice, agreed_to = cast(Deletions, link.deletions), link.result.get("held", [])
    result = reconcile(theirs, ours, memo)
    # A person's choice holds only for the deletions that they were shown.
    if choice != "hold" and result.held and set(result.held) <= set(agreed_to):
        result = reconcile(theirs, ours, memo, choice).after(result)
    save_link(link, synced_at=timezone.now(), error="", result=asdict(result), deletions="hold")
    return result


def save_link(link: Link, **fields: object) -> None:
    vars(link).update(fields)
    with db.writing():
        Link.objects.filter(id=link.id).update(**fields)
