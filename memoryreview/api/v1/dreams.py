from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, field

from memoryreview.api.v1.paging import Json, Paged
from memoryreview.api.v1.parsing import Body, body, created, query
from memoryreview.api.wire import KeyedRequest
from memoryreview.dreams import control
from memoryreview.dreams.claude.briefing import Usage
from memoryreview.dreams.ledger import usage_of
from memoryreview.dreams.models import STORE_UNAVAILABLE, Dream
from memoryreview.errors import Forbidden, Invalid
from memoryreview.jobs.models import Status
from memoryreview.stores.access import open_store

_Text = Annotated[str, Meta(min_length=1)]
_LOCAL = "Only the local engine runs, unless the store's owner has allowed its text to be sent to a model."


class _StoreInput(Body, tag="memory_store"):
    memory_store_id: str


class _SessionsInput(Body, tag="sessions"):
    session_ids: Annotated[list[str], Meta(min_length=1, max_length=100)]


class _Model(Body):
    id: _Text
    speed: Literal["standard"] | None = None


class _CreateNew(Body, tag="create_new"):
    pass


class _UpdateExisting(Body, tag="update_existing"):
    memory_store_id: str


class _New(Body):
    inputs: list[_StoreInput | _SessionsInput]
    model: _Text | _Model
    instructions: _Text | None = None
    output_behavior: _CreateNew | _UpdateExisting | None = None


class _Filters(Paged):
    statuses: list[Status] = []
    include_archived: bool = False
    after_time: datetime | None = field(default=None, name="created_at[gt]")
    before_time: datetime | None = field(default=None, name="created_at[lt]")


def create(request: KeyedRequest) -> Json:
    new = body(request, _New)
    store_id, session_ids = _inputs(new)
    access = open_store(request.actor, store_id)
    if isinstance(new.output_behavior, _UpdateExisting):
        raise Forbidden(
            "`update_existing` would change the store without review. Use `create_new`: it gives an output store, "
            "and queues the same changes as proposals for the input store."
        )
    model = new.model if isinstance(new.model, str) else new.model.id
    return _json(control.start_dream_with_output(access, session_ids, model, new.instructions or ""))


def _inputs(new: _New) -> tuple[str, list[str]]:
    match new.inputs:
        case [_StoreInput(store_id), _SessionsInput(ids)] | [_SessionsInput(ids), _StoreInput(store_id)]:
            if len(set(ids)) < len(ids):
                raise Invalid("`session_ids` names a session twice.")
            return store_id, ids
    raise Invalid("`inputs` takes exactly one `memory_store` entry and one `sessions` entry.")


def page(request: KeyedRequest) -> Json:
    asked = query(request, _Filters)
    found = control.dreams_everywhere(request.actor).filter(
        status__in=asked.statuses or list(Status), **created(gt=asked.after_time, lt=asked.before_time)
    )
    return asked.newest_first(found if asked.include_archived else found.filter(archived_at=None), _json)


def retrieve(request: KeyedRequest, dream_id: str) -> Json:
    return _json(control.open_dream(request.actor, dream_id))


def cancel(request: KeyedRequest, dream_id: str) -> Json:
    return _json(control.cancel_dream(request.actor, control.open_dream(request.actor, dream_id)))


def archive(request: KeyedRequest, dream_id: str) -> Json:
    return _json(control.archive_dream(request.actor, control.open_dream(request.actor, dream_id)))


def _json(dream: Dream) -> Json:
    cause = "input_memory_store_unavailable" if dream.error == STORE_UNAVAILABLE else "internal_error"
    output_id = dream.output_store_id
    return {
        "id": dream.id,
        "type": "dream",
        "status": dream.status,
        "inputs": [
            {"type": "memory_store", "memory_store_id": dream.store_id},
            {"type": "sessions", "session_ids": dream.session_ids or []},
        ],
        "outputs": [{"type": "memory_store", "memory_store_id": output_id}] if output_id else [],
        "model": {"id": dream.model or dream.model_used or "local", "speed": "standard"},
        "instructions": dream.instructions or None,
        "output_behavior": {"type": "create_new"},
        "session_id": None,
        "usage": usage_of(dream.spends.all()) if dream.model_used else asdict(Usage()),
        "error": {"type": cause, "message": dream.error} if dream.status == Status.FAILED else None,
        "created_at": dream.created_at,
        "ended_at": dream.ended_at,
        "archived_at": dream.archived_at,
        "engine": "claude" if dream.model_used else "local",
        "engine_note": f"The local engine, then the store's own model, {dream.model_used}."
        if dream.model_used
        else _LOCAL,
        "proposal_count": dream.proposed,
        "dropped_count": len(dream.dropped) + sum(dream.held_back.values()),
    }
