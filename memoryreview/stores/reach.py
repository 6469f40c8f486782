"""Answers an admin's "what can this agent touch?"."""

from dataclasses import dataclass

from django.db.models import Case, Count, F, IntegerField, OuterRef, Subquery, Value, When
from django.db.models.functions import Concat, Left, Length

from memoryreview.accounts.people import require_admin
from memoryreview.audit.actors import Actor
from memoryreview.db import OrderedText
from memoryreview.stores.models import Grant, Memory
from memoryreview.text.paths import ancestors


@dataclass(frozen=True)
class Reach:
    grant: Grant
    files: int
    guards: list[tuple[str, str]]
    """The guarded paths that meet this grant, and what each means for its holder."""


def reach_of(actor: Actor, holder_id: str) -> list[Reach]:
    require_admin(actor)
    end = Concat(Left(OuterRef("prefix"), Length(OuterRef("prefix")) - 1), Value("0"), output_field=OrderedText())
    inside = Memory.objects.filter(store=OuterRef("store"), path__gte=OuterRef("prefix"), path__lt=end)
    held = Grant.objects.filter(holder_id=holder_id, store__deleted_at=None).select_related("store")
    count = Subquery(inside.values("store").annotate(count=Count("id")).values("count"))
    counted = held.annotate(
        files=Case(When(prefix="/", then=F("store__memory_count")), default=count, output_field=IntegerField())
    )
    return [Reach(grant, grant.files or 0, _guards(grant)) for grant in counted.order_by("store__name", "prefix")]


def _guards(grant: Grant) -> list[tuple[str, str]]:
    meanings = {None: "protected", grant.holder_id: "reserved for this agent"}
    guards = grant.store.guards
    protected = {place for place, writer in guards.items() if writer is None}
    return [
        (
            place,
            "protected" if protected & {"/", *ancestors(place)} else meanings.get(writer, "reserved for another agent"),
        )
        for place, writer in sorted(guards.items())
        if (folder := place.rstrip("/") + "/").startswith(grant.prefix) or grant.prefix.startswith(folder)
    ]
