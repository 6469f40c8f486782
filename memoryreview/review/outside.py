"""Changes as an agent states them: whole texts, each against the hash of the text that it read."""

from collections.abc import Sequence

from django.db.models import QuerySet

from memoryreview import db
from memoryreview.errors import Invalid
from memoryreview.review.drafts import Draft, FileChange, Kind, Quote, Reliance
from memoryreview.review.models import Proposal
from memoryreview.review.propose import propose
from memoryreview.stores.access import Access, Right
from memoryreview.stores.browse import memory_at, read_file, versions_of
from memoryreview.stores.commit import Commit, PreconditionFailed, commit
from memoryreview.stores.models import Cause, Version
from memoryreview.stores.writes import Write
from memoryreview.text.content import check_content, check_text
from memoryreview.text.patch import Patch
from memoryreview.text.paths import check_path
from memoryreview.transcripts.sessions import quotable_sessions


def propose_writes(
    access: Access,
    writes: Sequence[Write],
    title: str,
    reason: str,
    *,
    kind: Kind = Kind.EDIT,
    quotes: Sequence[Quote] = (),
    relies_on: Sequence[Quote] = (),
    question: str = "",
) -> Proposal:
    """`relies_on` are passages of files that must survive, such as the copy that a removal keeps."""
    bases: dict[str, Version] = {}
    changes = []
    for write in writes:
        check_path(write.path)
        access.require(Right.PROPOSE, write.path)
        if write.base_sha256 is not None:
            bases[write.path] = _version_read(access, write.path, write.base_sha256)
        check_content(write.content or "", write.path)
        before = bases[write.path].content if write.path in bases else ""
        patch = None if write.content is None else Patch.between(before, write.content)
        changes.append(FileChange(write.path, patch, write.new_path))
    for path in {quote.path for quote in (*quotes, *relies_on) if quote.path} - {write.path for write in writes}:
        bases[path] = read_file(access, path)
    texts = {path: base.content for path, base in bases.items()}
    kept = tuple(Reliance.on(quote.path or "", texts.get(quote.path or ""), quote.text) for quote in relies_on)
    draft = Draft(kind, title, reason, tuple(changes), tuple(quotes), kept, question=question)
    return propose(access, draft, bases)


def write_or_propose(
    access: Access, writes: Sequence[Write], *, reason: str = "", session_id: str = ""
) -> Commit | Proposal:
    """Live at once if the actor may write every path. If they may propose instead, the whole goes to review."""
    paths = [path for write in writes for path in (write.path, write.destination)]
    if all(map(access.may_write, paths)) or not all(access.allows(Right.PROPOSE, path) for path in paths):
        return write_now(access, writes, session_id)
    first, others = writes[0], len(writes) - 1
    verb = "Delete" if first.content is None else "Move" if first.new_path else "Edit" if first.base_sha256 else "Add"
    return propose_writes(access, writes, f"{verb} {first.path[-200:]}{f' and {others} more' * bool(others)}", reason)


def write_now(access: Access, writes: Sequence[Write], session_id: str = "") -> Commit:
    check_text(session_id, "The session's id")
    if session_id and not quotable_sessions(access).filter(id=session_id).exists():
        raise Invalid("`session_id` must name a session that you reported to this store.")
    return commit(access, writes, Cause.EDIT, session_id=session_id)


def _version_read(access: Access, path: str, sha256: str) -> Version:
    """An older version will do: the proposal stands if its own lines have not changed since."""
    check_text(sha256, "The hash")
    if sha256 and (found := _with_hash(access, memory_at(access, path), path, sha256)):
        return found[0]
    raise PreconditionFailed(f"{path} never had content with that hash. Read it again, then redo the change.")


@db.prepared
def _with_hash(access: Access, memory_id: str, path: str, sha256: str) -> QuerySet[Version]:
    return versions_of(access, memory_id).filter(path=path, sha256=sha256)[:1]
