"""Erases the text of sealed rows. Each gets a new salt, so its old digest cannot be used to test a guess."""

from collections.abc import Sequence

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from memoryreview import db
from memoryreview.audit.actors import Actor
from memoryreview.audit.models import Sealed, by, new_salt
from memoryreview.dreams.models import Batch
from memoryreview.jobs.leases import fail
from memoryreview.jobs.models import Job, Status
from memoryreview.mirrors.models import Agreed, HostedVersion, OutsideChange
from memoryreview.review.models import OPEN, Decision, Proposal, State
from memoryreview.review.states import move
from memoryreview.stores import search_index
from memoryreview.stores.models import Store, Version


def erase_versions(actor: Actor, versions: Sequence[Version]) -> Sequence[Sealed]:
    ids = [version.id for version in versions]
    for chunk in db.chunks(ids):
        # The hash stays until the next sync, which must still write over that text and not take it back in.
        Agreed.objects.filter(version__in=chunk).update(version=None, text=None)
        OutsideChange.objects.filter(version__in=chunk).delete()
        hashes = Version.objects.filter(id__in=chunk).exclude(sha256="").values("sha256")
        HostedVersion.objects.filter(store=versions[0].store_id, sha256__in=hashes).update(
            path="", sha256="", content=""
        )
    blank = {"path": "", "content": "", "origins": "", "sha256": "", "size": 0}
    return _overwrite(versions, **blank, redacted_at=timezone.now(), redacted_by=by(actor))


def erase_proposals(chosen: QuerySet[Proposal]) -> Sequence[Sealed]:
    """All of each, because any part may repeat the text. Who proposed and who decided stay."""
    proposals, decisions = list(chosen), list(Decision.objects.filter(proposal__in=chosen).exclude(comment=""))
    empty: dict[str, object] = {field: [] for field in ("warnings", "change_data", "evidence_data", "reliance_data")}
    _overwrite(
        proposals, **empty, title="Redacted", reason="", grade="", gist="", state_reason="Its text was redacted."
    )
    move([proposal for proposal in proposals if proposal.state in OPEN], State.STALE)
    return [*proposals, *_overwrite(decisions, comment="")]


def erase_dream_notes(store: Store, why: str) -> None:
    """Dreams keep drafts and a model's answers, any of which may repeat the text. One under way holds it in memory."""
    fail(Job.objects.filter(dream__store=store, status=Status.RUNNING), why)
    store.answers.all().delete()
    Batch.objects.filter(part_of__store=store).delete()
    store.dreams.update(dropped=[], patterns=[], left_out=[])


def _overwrite(rows: Sequence[Sealed], **values: object) -> Sequence[Sealed]:
    for row in rows:
        vars(row).update(values, salt=new_salt())
    db.update(rows, "salt", *values)
    return rows


def clear_traces() -> None:
    """Call last in the transaction. SQLite keeps old text in the search index's segments and in its log."""
    search_index.purge()
    if connection.vendor == "sqlite":
        transaction.on_commit(lambda: db.fetch("PRAGMA wal_checkpoint(TRUNCATE)", []))
