"""Changes that an agent states without sending the file's text. They are worked out under the store's lock."""

from collections.abc import Callable

from memoryreview.review.models import Proposal
from memoryreview.review.outside import write_or_propose
from memoryreview.stores.access import Access
from memoryreview.stores.browse import read_file
from memoryreview.stores.commit import Commit, PreconditionFailed
from memoryreview.stores.writes import Write


def revise(
    access: Access,
    path: str,
    base_sha256: str | None,
    *,
    edit: Callable[[str], str] = str,
    new_path: str | None = None,
    reason: str = "",
    session_id: str = "",
) -> Commit | Proposal:
    """Edits or moves a file. Without a hash it takes the file as it is now, so no other writer's change is lost."""
    with access.locked():
        head = read_file(access, path)
        if base_sha256 not in (None, head.sha256):
            raise PreconditionFailed(f"{path} has changed since it was read. Read it again, then redo the change.")
        write = Write(path, head.sha256, edit(head.content), new_path)
        return write_or_propose(access, [write], reason=reason, session_id=session_id)
