"""Copies a hosted store's versions, which the host keeps for only 30 days."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import islice

import anthropic
from anthropic.types.beta.memory_stores import BetaManagedAgentsMemoryVersion as Remote
from django.db.models import Max, QuerySet
from django.utils import timezone

from memoryreview import db
from memoryreview.mirrors.links import link_access, save_link
from memoryreview.mirrors.models import HostedVersion, Link
from memoryreview.stores.access import Access
from memoryreview.stores.models import Store

_PAGE, _SWEEP = 100, 2000
# A write that began earlier can be listed later.
_OVERLAP = timedelta(minutes=1)
_BLANK = {"path": "", "sha256": "", "content": ""}


def erased_versions(store_id: str) -> QuerySet[HostedVersion]:
    return HostedVersion.objects.filter(store=store_id, path="")


def copy_versions(client: anthropic.Anthropic, link: Link) -> None:
    """A quiet round takes one request. No call lists redactions, so once an hour it looks further back for them."""
    api, access, hour = client.beta.memory_stores.memory_versions, link_access(link), f"{timezone.now():%F %H}"
    depth = _PAGE if link.cursors.get("swept") == hour else _SWEEP
    if not (recent := list(islice(api.list(link.location, view="basic", limit=_PAGE), depth))):
        return
    _mirror_redactions(access, recent)
    newest, since = max(version.created_at for version in recent).isoformat(), link.cursors.get("versions")
    if newest != since or len(_known(access.store, recent)) < len(recent):
        start = datetime.fromisoformat(since) - _OVERLAP if since else anthropic.omit
        for page in api.list(link.location, view="full", limit=20, created_at_gte=start).iter_pages():
            _keep(access, page.data)
    # They come newest first, so the cursor moves only once all are in.
    if (cursors := link.cursors | {"versions": newest, "swept": hour}) != link.cursors:
        save_link(link, cursors=cursors)


def _known(store: Store, versions: Sequence[Remote]) -> set[str]:
    rows = store.hosted_versions.filter(remote_id__in=[version.id for version in versions])
    return set(rows.values_list("remote_id", flat=True))


def _mirror_redactions(access: Access, versions: Sequence[Remote]) -> None:
    rows = access.store.hosted_versions.filter(remote_id__in=[v.id for v in versions if v.redacted_at]).exclude(path="")
    if rows.exists():
        with access.locked():
            rows.update(**_BLANK)


def _keep(access: Access, versions: Sequence[Remote]) -> None:
    """A row is written once, so what is erased from it stays erased."""
    with access.locked() as store:
        known, redactions = _known(store, versions), _redactions(store)
        rows = [_row(store, version) for version in versions if version.id not in known]
        for row in rows:
            # A redaction leaves no hash to match, so that file's older text is left out unless it is still here.
            is_suspect = any(row.created_at <= redactions[path] for path in (row.path, "") if path in redactions)
            if row.sha256 and is_suspect and not store.versions.filter(sha256=row.sha256).exists():
                vars(row).update(_BLANK)
        db.insert(rows)


def _redactions(store: Store) -> dict[str, datetime]:
    """When each file last had a version redacted here. "" stands for those of which not even a path is left."""
    latest: dict[str, datetime] = {}
    redacted = store.versions.exclude(redacted_at=None).values_list("memory").annotate(at=Max("redacted_at"))
    for memory_id, at in redacted.order_by("at"):
        paths = store.versions.filter(memory=memory_id).exclude(path="").values_list("path", flat=True)
        latest |= dict.fromkeys(set(paths) or {""}, at)
    return latest


def _row(store: Store, version: Remote) -> HostedVersion:
    actor = version.created_by.to_dict(warnings=False) if version.created_by else {}
    return HostedVersion(
        store_id=store.id,
        remote_id=version.id,
        memory_id=version.memory_id,
        operation=version.operation,
        path=version.path or "",
        sha256=version.content_sha256 or "",
        actor_type=str(actor.get("type", ""))[:64],
        actor_id=next((str(value) for name, value in actor.items() if name.endswith("_id")), "")[:128],
        created_at=version.created_at,
        content=(version.content or "").replace("\0", "\N{REPLACEMENT CHARACTER}"),
    )
