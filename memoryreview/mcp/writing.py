from typing import Annotated

from pydantic import Field

from memoryreview.mcp.fields import Hash, Path, Reason, SessionId
from memoryreview.mcp.outcomes import advising, outcome
from memoryreview.mcp.tool import Result
from memoryreview.review.outside import write_or_propose
from memoryreview.review.revising import revise
from memoryreview.stores.access import Access
from memoryreview.stores.writes import Write
from memoryreview.text.replacing import replace_once


@advising()
def write_memory(
    access: Access,
    path: Path,
    content: Annotated[str, Field(description="The file's whole text, at most 100 KB.")],
    base_sha256: Hash | None = None,
    reason: Reason = "",
    session_id: SessionId = "",
) -> Result:
    """Create a memory file, or replace the whole of one. For a small change, use edit_memory.

    To create, leave out `base_sha256`. To replace, read the file first and pass its `sha256`, so that nobody else's
    change is overwritten. If you may only propose at this path, `status` is "awaiting_review" and it is not live."""
    return outcome(write_or_propose(access, [Write(path, base_sha256, content)], reason=reason, session_id=session_id))


@advising()
def edit_memory(
    access: Access,
    path: Path,
    old_str: Annotated[str, Field(description="Text that stands exactly once in the file, spaces included.")],
    new_str: Annotated[str, Field(description="What takes its place. Empty removes it.")],
    base_sha256: Hash | None = None,
    reason: Reason = "",
    session_id: SessionId = "",
) -> Result:
    """Replace one exact passage in a memory file. Other agents' changes to the rest of the file are kept.

    To add a line, quote the line before it and repeat that in `new_str`. Pass `base_sha256` only if the edit must fail
    when anything else in the file has changed. If you may only propose at this path, `status` is "awaiting_review" and
    it is not live."""

    def edit(text: str) -> str:
        return replace_once(text, old_str, new_str, path)[0]

    return outcome(revise(access, path, base_sha256, edit=edit, reason=reason, session_id=session_id))


@advising()
def delete_memory(
    access: Access, path: Path, base_sha256: Hash, reason: Reason = "", session_id: SessionId = ""
) -> Result:
    """Delete one memory file that you have read. Its history stays.

    If you may only propose at this path, `status` is "awaiting_review" and the file is still there."""
    return outcome(write_or_propose(access, [Write(path, base_sha256, None)], reason=reason, session_id=session_id))


@advising()
def move_memory(
    access: Access,
    path: Path,
    new_path: Path,
    base_sha256: Hash | None = None,
    reason: Reason = "",
    session_id: SessionId = "",
) -> Result:
    """Move or rename one memory file, with its history. It never overwrites, and does not update links to the file.

    If you may only propose at either path, `status` is "awaiting_review" and the file has not moved."""
    return outcome(revise(access, path, base_sha256, new_path=new_path, reason=reason, session_id=session_id))
