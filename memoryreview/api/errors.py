"""Refusals in the error envelope of Anthropic's API, which both of our APIs use."""

import json

from django.http import HttpResponse

from memoryreview.errors import Refusal, TurnedDown
from memoryreview.stores.commit import PathTaken, PreconditionFailed

_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    409: "conflict_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    503: "api_error",
}
# Without `x-should-retry`, the SDK sends a conflicting request twice more, to the same end.
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 409: {"x-should-retry": "false"}, 429: {"retry-after": "10"}}


class WrongMethod(Refusal):
    status = 405

    def __init__(self, allowed: str) -> None:
        super().__init__(f"This route takes {allowed}.")
        self.allowed = allowed


def refused(refusal: Refusal, request_id: str) -> HttpResponse:
    error = {"type": _TYPES.get(refusal.status, "invalid_request_error"), "message": str(refusal)}
    if isinstance(refusal, PreconditionFailed):
        error["type"] = "memory_precondition_failed_error"
    elif isinstance(refusal, TurnedDown):
        error["type"] = "turned_down_error"
    elif isinstance(refusal, PathTaken):
        error |= {
            "type": "memory_path_conflict_error",
            "conflicting_path": refusal.other,
            "conflicting_memory_id": refusal.other_id,
        }
    # The standard library's encoder, because a message can repeat text that is not valid Unicode.
    body = json.dumps({"type": "error", "error": error, "request_id": request_id})
    headers = {"Allow": refusal.allowed} if isinstance(refusal, WrongMethod) else _HEADERS.get(refusal.status)
    if seconds := getattr(refusal, "retry_after", None):
        headers = {"retry-after": str(seconds)}
    return HttpResponse(body, "application/json", refusal.status, headers=headers)
