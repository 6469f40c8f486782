"""Our own API. Each route parses, calls one rule, and renders."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeVar

from django.http import HttpResponse
from ninja import Router
from pydantic import Field

from memoryreview.api.own import schemas
from memoryreview.api.wire import KeyedRequest, answer
from memoryreview.mirrors.outside import commit_from_outside
from memoryreview.review.blame import Stretch, blame
from memoryreview.review.models import Proposal, State
from memoryreview.review.outside import propose_writes, write_now, write_or_propose
from memoryreview.review.queue import open_proposal, proposals_json, visible_proposals
from memoryreview.review.states import withdraw
from memoryreview.stores import browse
from memoryreview.stores import search as searching
from memoryreview.stores.access import Right, accesses, open_store, visible_stores
from memoryreview.stores.commit import Commit
from memoryreview.stores.shapes import commit_json, store_json, version_json
from memoryreview.transcripts import sessions
from memoryreview.transcripts.models import Session
from memoryreview.trust.telling import read_with_standing, search_with_standing

T = TypeVar("T")
Limit = Annotated[int, Field(ge=1, le=100)]
router = Router()


def _route(method: str, path: str, tag: str, *answers: tuple[int, Any]) -> Callable[[T], T]:
    errors = frozenset({400, 401, 403, 404, *((409, 413) if method == "POST" else ())})
    return router.api_operation([method], path, tags=[tag], response={**dict(answers), errors: schemas.Error})  # type: ignore[return-value]


def _page(name: str, items: Sequence[dict[str, Any]], limit: int, cursor: str) -> HttpResponse:
    """`items` holds one more than the limit if there is another page."""
    return answer({name: items[:limit], "next": items[limit - 1][cursor] if len(items) > limit else None})


@_route("GET", "/stores", "Files", (200, schemas.Stores))
def list_stores(request: KeyedRequest) -> HttpResponse:
    """The stores that this key can enter, and its rights in each."""
    opened = accesses(request.actor, visible_stores(request.actor).order_by("id"))
    return answer({"stores": list(map(store_json, opened))})


@_route("GET", "/files", "Files", (200, schemas.Files))
def list_files(
    request: KeyedRequest, store_id: str, prefix: str = "/", after: str = "", limit: Limit = 100, content: bool = False
) -> HttpResponse:
    """In order of path."""
    heads = browse.heads_under(open_store(request.actor, store_id), prefix, after, limit + 1, with_content=content)
    return _page("files", [version_json(head, with_content=content) for head in heads], limit, "path")


@_route("GET", "/file", "Files", (200, schemas.File))
def read_file(request: KeyedRequest, store_id: str, path: str) -> HttpResponse:
    """Its text as it is, and beside that how far it can be relied on."""
    return answer(read_with_standing(open_store(request.actor, store_id), path))


@_route("GET", "/history", "Files", (200, schemas.History))
def file_history(
    request: KeyedRequest, store_id: str, path: str, after: str = "", limit: Limit = 20, content: bool = False
) -> HttpResponse:
    """Newest first, across renames. It also works for a deleted file."""
    versions = browse.history(open_store(request.actor, store_id), path, after, limit + 1, with_content=content)
    return _page("versions", [version_json(v, with_content=content) for v in versions], limit, "version_id")


@_route("GET", "/blame", "Files", (200, schemas.Blame))
def blame_file(request: KeyedRequest, store_id: str, path: str) -> HttpResponse:
    """Which version, and which proposal, brought in each line."""
    access = open_store(request.actor, store_id)
    head = browse.read_file(access, path)
    (stretches,) = blame(access, [head])
    return answer({"path": head.path, "version_id": head.id, "stretches": list(map(_stretch, stretches))})


def _stretch(stretch: Stretch) -> dict[str, Any]:
    version, proposal = stretch.version, stretch.proposal
    return {
        "line": stretch.start + 1,
        "lines": stretch.lines,
        "version_id": version.id,
        "created_at": version.created_at,
        "author": {"kind": version.actor_kind, "name": version.actor_name},
        "session_id": version.session_id or None,
        "proposal": proposal and _landing(proposal),
    }


def _landing(proposal: Proposal) -> dict[str, Any]:
    accepted_by = [decision.actor_name for decision in proposal.approvals]
    return {"id": proposal.id, "number": proposal.number, "title": proposal.title, "accepted_by": accepted_by}


@_route("GET", "/search", "Files", (200, schemas.Hits))
def search(
    request: KeyedRequest, store_id: str, q: str, prefix: str = "/", limit: Limit = searching.DEFAULT_RESULTS
) -> HttpResponse:
    """Files that hold every word, best first; if there are none, those that hold any. Any text is a valid query."""
    return answer({"results": search_with_standing(open_store(request.actor, store_id), q, prefix, limit)})


@_route("POST", "/commits", "Files", (201, schemas.Commit), (202, schemas.Proposal))
def commit(request: KeyedRequest, body: schemas.NewCommit) -> HttpResponse:
    """Several changes, all or nothing, live at once. A 409 means that a file has changed since you read it."""
    access, writes = open_store(request.actor, body.store_id), [change.write() for change in body.changes]
    done: Commit | Proposal
    if body.from_folder:
        done = commit_from_outside(access, writes)
    elif body.or_propose:
        done = write_or_propose(access, writes, reason=body.reason, session_id=body.session_id or "")
    else:
        done = write_now(access, writes, body.session_id or "")
    return answer(proposals_json([done])[0], 202) if isinstance(done, Proposal) else answer(commit_json(done), 201)


@_route("POST", "/proposals", "Proposals", (201, schemas.Proposal))
def propose(request: KeyedRequest, body: schemas.NewProposal) -> HttpResponse:
    """No file changes until a person accepts and applies it. If the same change is waiting, that one is returned."""
    proposal = propose_writes(
        open_store(request.actor, body.store_id),
        [change.write() for change in body.changes],
        body.title,
        body.reason,
        kind=body.kind,
        quotes=[given.as_quote() for given in body.evidence or ()],
        relies_on=[given.as_quote() for given in body.relies_on or ()],
    )
    return answer(proposals_json([proposal])[0], 201)


@_route("GET", "/proposals", "Proposals", (200, schemas.Proposals))
def list_proposals(
    request: KeyedRequest, store_id: str, state: State = State.PENDING, after: str = "", limit: Limit = 20
) -> HttpResponse:
    """Oldest first."""
    found = visible_proposals(open_store(request.actor, store_id)).filter(state=state, id__gt=after).order_by("id")
    return _page("proposals", proposals_json(list(found[: limit + 1])), limit, "id")


@_route("GET", "/proposals/{proposal_id}", "Proposals", (200, schemas.Proposal))
def read_proposal(request: KeyedRequest, proposal_id: str) -> HttpResponse:
    """With its state and the reviewer's comment."""
    return answer(proposals_json([open_proposal(request.actor, proposal_id)[1]])[0])


@_route("POST", "/proposals/{proposal_id}/withdraw", "Proposals", (200, schemas.Proposal))
def withdraw_proposal(request: KeyedRequest, proposal_id: str) -> HttpResponse:
    """Takes back one of this agent's own, while it is undecided."""
    return answer(proposals_json([withdraw(open_proposal(request.actor, proposal_id)[0], proposal_id)])[0])


def _summary(session: Session) -> dict[str, Any]:
    return {"id": session.id, "title": session.title, "message_count": session.message_count}


@_route("POST", "/sessions", "Sessions", (201, schemas.SessionSummary))
def report_session(request: KeyedRequest, body: schemas.NewSession) -> HttpResponse:
    """Secrets are masked before it is stored. It takes `propose` or `write`."""
    access = open_store(request.actor, body.store_id)
    return answer(_summary(sessions.report_session(access, body.title or "", body.messages, body.external_id)), 201)


@_route("POST", "/sessions/{session_id}/messages", "Sessions", (201, schemas.SessionSummary))
def append_to_session(request: KeyedRequest, session_id: str, body: schemas.NewMessages) -> HttpResponse:
    """Adds to the end of a session that this agent reported."""
    return answer(
        _summary(sessions.append_to_session(*sessions.open_session(request.actor, session_id), body.messages)), 201
    )


@_route("GET", "/sessions", "Sessions", (200, schemas.Sessions))
def list_sessions(request: KeyedRequest, store_id: str, after: str = "", limit: Limit = 100) -> HttpResponse:
    """In the order reported. It takes `transcripts`."""
    access = open_store(request.actor, store_id)
    access.require(Right.TRANSCRIPTS)
    found = sessions.visible_sessions(access).filter(id__gt=after).order_by("id")[: limit + 1]
    return _page("sessions", list(map(_summary, found)), limit, "id")


@_route("GET", "/sessions/{session_id}", "Sessions", (200, schemas.Session))
def read_session(request: KeyedRequest, session_id: str) -> HttpResponse:
    """It takes `transcripts`."""
    access, session = sessions.open_session(request.actor, session_id)
    access.require(Right.TRANSCRIPTS)
    return answer(sessions.session_json(session))
