"""Tells an agent what became of its change, and what to do when there was a conflict."""

from collections.abc import Iterator
from contextlib import contextmanager

from memoryreview.errors import Conflict
from memoryreview.mcp.tool import Result
from memoryreview.review.models import Proposal
from memoryreview.stores.commit import Commit, PathTaken, PreconditionFailed


def outcome(done: Commit | Proposal) -> Result:
    if isinstance(done, Proposal):
        return {
            "status": "awaiting_review",
            "message": "This change awaits review and is NOT live: memory stays as it was until a person accepts and "
            "applies it. Do not send it again. read_proposal gives the decision.",
            "proposal_id": done.id,
            "warnings": done.warnings,
        }
    if not done.versions:
        return {"status": "unchanged", "message": "The file is already exactly so. Nothing was written."}
    (version,) = done.versions
    return {"status": "live", "path": version.path, "sha256": version.sha256 or None, "version_id": version.id}


@contextmanager
def advising() -> Iterator[None]:
    try:
        yield
    except PreconditionFailed as conflict:
        raise Conflict(
            f"Nothing was changed. {conflict} Call read_memory, work from the text that it returns so that the other "
            "writer's change is kept, and pass its sha256 as base_sha256."
        ) from None
    except PathTaken as conflict:
        raise Conflict(
            f"Nothing was changed. {conflict} Choose another path, or call read_memory on {conflict.other} and then "
            "change that file: with edit_memory, or with write_memory and its sha256 as base_sha256."
        ) from None
