"""Overwrites a store's rows and keeps its chain valid. Every kind of redaction goes through here."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, connection, transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from memoryreview import db
from memoryreview.accounts.models import Invitation
from memoryreview.audit.actors import Actor
from memoryreview.audit.chain import record_seals
from memoryreview.audit.models import Event, Sealed, by, new_salt
from memoryreview.audit.seals import Seals, may_reseal
from memoryreview.audit.verify import ROWS_AT_ONCE, seals_in
from memoryreview.dreams.models import Batch
from memoryreview.jobs.leases import fail
from memoryreview.jobs.models import Job, Status
from memoryreview.redaction.columns import blank, text_columns
from memoryreview.redaction.models import Leftover, Redaction
from memoryreview.review.models import Proposal
from memoryreview.stores.access import Access
from memoryreview.stores.belonging import rows_of, store_tables
from memoryreview.stores.models import Store, Version
from memoryreview.stores.verify import holds_its_text

_SEALS_PER_EVENT = 2000
_BATCH = 100


def in_batches(model: type[Model], ids: Iterable[object]) -> Iterator[list[Any]]:
    for chunk in db.chunks(list(ids), _BATCH):
        if rows := list(model._base_manager.filter(pk__in=chunk).order_by()):
            yield rows


def stop_jobs(store: Store, why: str, **which: object) -> None:
    for model in store_tables():
        if issubclass(model, Job):
            fail(Job.objects.filter(pk__in=rows_of(model, store).values("pk"), **which), why)


def stop_dreams(store: Store, why: str) -> None:
    """One under way holds the text in memory, and in the requests that it has handed to other workers."""
    batches = [row for row in Batch.objects.only("store_ids", "part_of") if store.id in row.store_ids]
    fail(Job.objects.filter(pk__in={batch.part_of_id for batch in batches}), why)
    stop_jobs(store, why, status=Status.RUNNING, upload=None)
    (rows_of(Batch, store) | Batch.objects.filter(pk__in=[batch.pk for batch in batches])).delete()


def invited_prefixes(store: Store) -> list[str]:
    """Invitations belong to no store, but can name its folders."""
    promised = Invitation.objects.values_list("grants", flat=True)
    return [prefix for grants in promised for of, _, prefix in grants if of == store.id]


def change_invitations(store: Store, change: Callable[[str], str]) -> None:
    for invitation in Invitation.objects.all():
        grants = [[of, role, change(prefix) if of == store.id else prefix] for of, role, prefix in invitation.grants]
        if grants != invitation.grants:
            Invitation.objects.filter(id=invitation.id).update(grants=grants)


class Eraser:
    def __init__(self, actor: Actor, store: Store, vouched: Seals) -> None:
        self.actor, self.store, self.row_count = actor, store, 0
        self._vouched, self._read_to = vouched, 0
        self._resealed: dict[str, str] = {}

    def overwrite(self, changes: Iterable[tuple[Model, Mapping[str, object]]]) -> None:
        """The rows are of one table. A sealed row gets a new salt, so its old digest cannot test a guess."""
        alike = defaultdict(list)
        for row, values in changes:
            if isinstance(row, Sealed):
                values = {**values, "salt": new_salt()}
            # A row that was tampered with loses its text too, but gains no seal: `verify` goes on reporting it.
            is_intact = isinstance(row, Sealed) and self._is_intact(row)
            vars(row).update(values)
            if is_intact and isinstance(row, Sealed):
                self._resealed[row.id] = row.seal()
            alike[tuple(row._meta.get_field(name).name for name in values)].append(row)
        for names, rows in alike.items():
            _save(rows, names)
            self.row_count += len(rows)
        if len(self._resealed) >= _SEALS_PER_EVENT:
            self.record("rows.redacted", count=len(self._resealed))

    def empty(self, rows: QuerySet[Any]) -> None:
        """Erases all of their text. Who wrote them and when stays."""
        model = rows.model
        values = {column.name: blank(column) for column in text_columns()[model]}
        if model is Proposal:
            values |= {"title": "Redacted", "gist": "", "state_reason": "Its text was redacted."}
        stamp = {"origins": "", "sha256": "", "size": 0, "redacted_at": timezone.now(), "redacted_by": by(self.actor)}
        for batch in in_batches(model, rows.values_list("pk", flat=True) if values else ()):
            written = (row for row in batch if any(getattr(row, name) != value for name, value in values.items()))
            self.overwrite((row, values | stamp if model is Version else values) for row in written)

    def record(self, action: str, **details: object) -> None:
        record_seals(self.store, self.actor, action, self._resealed, details)
        self._resealed = {}

    def conclude(self, action: str, reason: str, version_id: str = "") -> None:
        made = Redaction(
            id=db.new_id("red"),
            store=self.store,
            version_id=version_id,
            row_count=self.row_count,
            reason=reason,
            **by(self.actor),
        )
        db.insert([made])
        self._resealed[made.id] = made.seal()
        self.record(action, count=self.row_count, **({"version": version_id} if version_id else {}))

    def _is_intact(self, row: Sealed) -> bool:
        if self._read_to < self.store.chain_length:
            unread = Event.objects.filter(chain_id=self.store.id, number__gt=self._read_to).order_by("number")
            for event in unread.only("number", "action", "seals").iterator(ROWS_AT_ONCE):
                self._vouched.add(seals_in(event) or {}, event.number, replace=may_reseal(event.action))
            self._read_to = self.store.chain_length
        seal = self._resealed.get(row.id) or self._vouched.get(row.id)[0]
        return seal == row.seal() and (not isinstance(row, Version) or holds_its_text(row))


@contextmanager
def erasing(access: Access) -> Iterator[Eraser]:
    """Under the store's lock. End with `conclude` or `record`, and call `clear_traces` afterwards."""
    with access.locked() as store, Seals() as vouched:
        yield Eraser(access.actor, store, vouched)
        if connection.vendor == "sqlite":
            Leftover.objects.create()


def _save(rows: Sequence[Model], names: Sequence[str]) -> None:
    try:
        with transaction.atomic():
            if rows[0]._meta.parents:
                type(rows[0])._base_manager.bulk_update(rows, names)
            else:
                db.update(rows, *names)
    except IntegrityError:
        if isinstance(rows[0], Sealed):
            raise
        if len(rows) == 1:
            rows[0].delete()  # Without the text, it is the twin of a row that stays.
        for row in rows if len(rows) > 1 else ():
            _save([row], names)
