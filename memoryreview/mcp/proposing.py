from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from memoryreview.audit.actors import Actor
from memoryreview.mcp.fields import Hash, Path
from memoryreview.mcp.outcomes import advising, outcome
from memoryreview.mcp.tool import Arguments, Result
from memoryreview.review.checks import MAX_FILES, MAX_QUOTES
from memoryreview.review.drafts import Kind, Quote
from memoryreview.review.outside import propose_writes
from memoryreview.review.queue import open_proposal, proposals_json
from memoryreview.stores.access import Access
from memoryreview.stores.writes import Write


class Change(Arguments):
    path: Path
    content: str | None = Field(description="The file's whole new text. Null deletes the file.")
    base_sha256: Hash | None = Field(None, description="The `sha256` that you read. Leave it out for a new file.")
    new_path: Path | None = Field(None, description="Also moves the file.")


class Passage(Arguments):
    path: Path
    quote: str = Field(description="Word for word.")


class Evidence(Arguments):
    quote: str = Field(description="Word for word, from one message or file.")
    session_id: str | None = Field(None, description="The session that it is from; see report_session.")
    path: Path | None = Field(None, description="Or the memory file that it is from.")


@advising()
def propose_changes(
    access: Access,
    title: Annotated[str, Field(description="One line that states the change.")],
    reason: Annotated[str, Field(description="Why it is right, for a reviewer who was not there.")],
    changes: Annotated[list[Change], Field(min_length=1, max_length=MAX_FILES)],
    kind: Kind = Kind.EDIT,
    evidence: Annotated[Sequence[Evidence], Field(max_length=MAX_QUOTES)] = (),
    relies_on: Annotated[Sequence[Passage], Field(max_length=MAX_QUOTES)] = (),
    question: Annotated[str, Field(description="For a conflict: the same text in each rival answer.")] = "",
) -> Result:
    """Ask a person to review one idea: changes to one or more files that land together or not at all, such as a note
    and its line in /MEMORY.md. Nothing is live until they accept and apply it.

    Quote what supports it in `evidence`; the server checks every quote, and the user's own words count most. When you
    remove text because another file says the same, name that passage in `relies_on`, so that both cannot be lost."""
    writes = [Write(change.path, change.base_sha256, change.content, change.new_path) for change in changes]
    quotes = [Quote(given.quote, given.session_id, path=None if given.session_id else given.path) for given in evidence]
    kept = [Quote(passage.quote, path=passage.path) for passage in relies_on]
    made = propose_writes(access, writes, title, reason, kind=kind, quotes=quotes, relies_on=kept, question=question)
    return outcome(made)


def read_proposal(
    actor: Actor,
    proposal_id: str,
    with_content: Annotated[bool, Field(description="Include each file's whole text before and after.")] = False,
) -> Result:
    """Get a proposal's `state` and the reviewer's `comment`. Review can take days, so do not wait for it.

    Only "applied" is live; "pending" and "accepted" are not yet. "rejected", "superseded" and "reverted" should not be
    proposed again without new evidence. "stale" means that the files moved on: read them, and propose afresh."""
    (proposal,) = proposals_json([open_proposal(actor, proposal_id)[1]])
    if not with_content:
        for change in proposal["changes"]:
            del change["before"], change["after"]
    return proposal
