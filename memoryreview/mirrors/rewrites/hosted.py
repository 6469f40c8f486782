"""A Dream on Anthropic's side as a rewrite of the store that it read."""

import time
from datetime import datetime
from itertools import islice

from anthropic import Anthropic

from memoryreview import db
from memoryreview.accounts.people import require_admin
from memoryreview.errors import Conflict, Invalid
from memoryreview.mirrors.hosted.client import hosted_client, hosted_errors
from memoryreview.mirrors.models import Link
from memoryreview.mirrors.rewrites.proposing import Rewrite
from memoryreview.stores.access import Access
from memoryreview.text.content import sha256

DEFAULT_MODEL = "claude-opus-5"
POLL_SECONDS = 10.0
_MAX_SESSIONS = 100
_UNFINISHED = ("pending", "running")
_NO_BASE = "The text that the dream began with is not known here. Sync with the hosted store, then compare again."


def start_hosted_dream(access: Access, model: str = DEFAULT_MODEL) -> str:
    require_admin(access.actor)
    linked = list(access.store.links.filter(kind=Link.HOSTED).values_list("location", flat=True))
    if len(linked) != 1:
        raise Invalid(f"Starting a hosted dream takes one linked hosted store, and this store has {len(linked)}.")
    with hosted_errors(), hosted_client() as client:
        latest = islice(client.beta.sessions.list(memory_store_id=linked[0], limit=_MAX_SESSIONS), _MAX_SESSIONS)
        if not (ids := [session.id for session in latest]):
            raise Invalid("No session has used the hosted store, so there is nothing to dream about.")
        # A retry after a lost answer would start, and pay for, a second dream.
        dreams = client.with_options(max_retries=0).beta.dreams
        return dreams.create(
            inputs=[{"type": "memory_store", "memory_store_id": linked[0]}, {"type": "sessions", "session_ids": ids}],
            model=model,
        ).id


def hosted_rewrite(access: Access, dream_id: str, wait: bool = False) -> Rewrite:
    """It uses the server's own API key, so it takes an admin."""
    require_admin(access.actor)
    if not (dream_id.isascii() and dream_id.replace("_", "").replace("-", "").isalnum()):
        raise Invalid("That is not a dream's id.")
    with hosted_errors(), hosted_client() as client:
        while (dream := client.beta.dreams.retrieve(dream_id)).status in _UNFINISHED and wait:
            time.sleep(POLL_SECONDS)
        if dream.status != "completed" or not dream.outputs:
            why = f" {dream.error.message}" if dream.error else ""
            raise Conflict(f"The dream's status is {dream.status}, and only a completed one can be compared.{why}")
        source = next(given.memory_store_id for given in dream.inputs if given.type == "memory_store")
        if (output := dream.outputs[0].memory_store_id) == source:
            raise Invalid("That dream changed its store in place. Sync to see what it did.")
        hashes = _hashes_at(client, source, dream.created_at)
        listed = client.beta.memory_stores.memories.list(output, view="full")
        texts = {memory.path: memory.content or "" for memory in listed if memory.type == "memory"}

    found: dict[str, str] = {}
    for paths in db.chunks(list(hashes)):
        ours = access.versions().filter(path__in=paths, redacted_at=None).order_by("number")
        found |= {p: key for p, digest, key in ours.values_list("path", "sha256", "id") if digest == hashes[p] != ""}
    if hashes and not found:
        raise Invalid("This store never held the files that the dream read. Sync it with that hosted store first.")
    bases = {
        base.path: base for ids in db.chunks(list(found.values())) for base in access.versions().filter(id__in=ids)
    }
    unknown = hashes.keys() - bases.keys()
    return Rewrite(
        f"the hosted dream {dream.id}",
        bases,
        {path: text for path, text in texts.items() if path not in unknown},
        [(path, _NO_BASE) for path in sorted(unknown) if path not in texts or sha256(texts[path]) != hashes[path]],
    )


def _hashes_at(client: Anthropic, store_id: str, moment: datetime) -> dict[str, str]:
    """By path. Empty where the host no longer has that version."""
    stores = client.beta.memory_stores
    files = {m.id: (m.path, m.content_sha256) for m in stores.memories.list(store_id, limit=100) if m.type == "memory"}
    # Newest first, so each file ends up with its first change after that moment.
    since = {v.memory_id: v for v in stores.memory_versions.list(store_id, created_at_gte=moment, limit=100)}
    for memory_id, change in since.items():
        path, _ = files.pop(memory_id, (change.path or "", ""))
        if change.operation != "created":
            older = stores.memory_versions.list(store_id, memory_id=memory_id, created_at_lte=moment, limit=1).data
            files[memory_id] = (older[0].path or path, older[0].content_sha256 or "") if older else (path, "")
    return {path: digest for path, digest in files.values() if path}
