"""An owner's choices about a store's dreams."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q
from django.utils import timezone

from memoryreview.audit.actors import ActorKind
from memoryreview.audit.chain import record
from memoryreview.dreams.models import Feed, Policy
from memoryreview.errors import Invalid, NotFound
from memoryreview.stores.access import Access, Right
from memoryreview.stores.lineage import line_origins
from memoryreview.stores.models import Cause, Store
from memoryreview.text.content import check_label
from memoryreview.text.document import bare_lines

GUIDELINES_PATH = "/writing-guidelines.md"
"""The part of the guidelines that is a file, so that a change to it can be proposed, reviewed and reverted."""
MAX_ROUNDS = 20
NUMBERS = {
    "every_hours": (0, 24 * 366),
    "after_sessions": (0, 100_000),
    "index_lines": (1, 100_000),
    "index_units": (100, 1_000_000),
    "rounds": (1, MAX_ROUNDS),
    "tokens_per_dream": (1, 2_000_000_000),
    "tokens_per_day": (1, 2_000_000_000),
}
TEXTS = {"guidelines": 10_000, "rubric": 10_000, "model": 256}


def policy_of(store: Store) -> Policy:
    return Policy.objects.filter(store=store).first() or Policy(store=store)


def guidelines_of(access: Access) -> str:
    """The owner's setting, then the file. A model obeys these, so a line that an agent or a sync wrote is left out."""
    typed = policy_of(access.store).guidelines
    if not (file := access.memories().filter(path=GUIDELINES_PATH).select_related("head").first()):
        return typed
    origins = line_origins(file.head)
    reviewed = Q(changeset__cause__in=[Cause.APPLY, Cause.REVERT])
    by_hand = Q(changeset__cause=Cause.EDIT, actor_kind=ActorKind.PERSON)
    # The path matters too: a note was not reviewed as an instruction, and could have been moved here.
    vouched = access.versions().filter(reviewed | by_hand, memory=file, path=GUIDELINES_PATH)
    trusted = set(vouched.values_list("number", flat=True))
    lines = [line for line, origin in zip(bare_lines(file.head.content), origins, strict=True) if origin in trusted]
    return "\n\n".join([typed, "\n".join(lines)[: TEXTS["guidelines"]]]).strip()


def set_policy(access: Access, choices: Mapping[str, Any]) -> None:
    """Takes any of `NUMBERS`, `TEXTS` and `model_allowed`."""
    access.require(Right.MANAGE)
    for name, value in choices.items():
        label = name.replace("_", " ").capitalize()
        if name in TEXTS:
            check_label(value, label, TEXTS[name])
            if name != "guidelines" and not value.strip():
                raise Invalid(f"{label} cannot be empty.")
        elif name != "model_allowed" and not NUMBERS[name][0] <= value <= NUMBERS[name][1]:
            raise Invalid(f"{label} must be from {NUMBERS[name][0]:,} to {NUMBERS[name][1]:,}.")
    with access.locked() as store:
        policy, _ = Policy.objects.update_or_create(store=store, defaults={**choices, "changed_at": timezone.now()})
        record(store, access.actor, "dreams.configured", changed=sorted(choices), model_allowed=policy.model_allowed)


def offer_sessions(source: Access, target: Access) -> None:
    """If the same person owns the target too, that is also its consent."""
    source.require(Right.MANAGE)
    if source.store.id == target.store.id:
        raise Invalid("A store already learns from its own sessions.")
    with source.locked() as store:
        accepted = target.allows(Right.MANAGE)
        Feed.objects.get_or_create(source=store, target=target.store, defaults={"accepted": accepted})
        record(store, source.actor, "sessions.offered", target=target.store.id)


def accept_feed(target: Access, feed_id: int) -> None:
    target.require(Right.MANAGE)
    with target.locked() as store:
        if not store.feeds_in.filter(id=feed_id).update(accepted=True):
            raise NotFound("That offer has been withdrawn.")
        record(store, target.actor, "sessions.accepted", feed=feed_id)


def end_feed(access: Access, feed_id: int) -> None:
    """Either side can."""
    access.require(Right.MANAGE)
    with access.locked() as store:
        if (store.feeds_in.all() | store.feeds_out.all()).filter(id=feed_id).delete()[0]:
            record(store, access.actor, "sessions.unshared", feed=feed_id)


def lenders(store: Store) -> tuple[str, ...]:
    return tuple(store.feeds_in.filter(accepted=True).values_list("source", flat=True))
