"""Checks a request's body or query against a struct."""

from datetime import UTC, datetime
from typing import Any, Literal, TypeVar

import msgspec

from memoryreview.api.wire import KeyedRequest
from memoryreview.errors import Invalid

T = TypeVar("T")
View = Literal["basic", "full"]


class Body(msgspec.Struct, forbid_unknown_fields=True):
    """Unknown fields are refused: a misspelt precondition must not become an unconditional write."""


class _ViewQuery(msgspec.Struct):
    view: View | None = None


def body(request: KeyedRequest, shape: type[T]) -> T:
    return _convert(request.json, shape, "body", strict=True)


def query(request: KeyedRequest, shape: type[T]) -> T:
    """Unknown parameters are ignored, such as the `beta=true` of older SDKs."""
    given = request.GET.lists() if request.META.get("QUERY_STRING") else ()
    values = {
        name.removesuffix("[]"): found if name.endswith("[]") or name == "statuses" else found[-1]
        for name, found in given
    }
    return _convert(values, shape, "query", strict=False)


def wants_content(request: KeyedRequest, default: View) -> bool:
    return (query(request, _ViewQuery).view or default) == "full"


def created(**bounds: datetime | None) -> dict[str, datetime]:
    """Lookups on `created_at` for the bounds that were given. A time without an offset is UTC."""
    try:
        return {
            f"created_at__{lookup}": at.replace(tzinfo=at.tzinfo or UTC).astimezone(UTC)
            for lookup, at in bounds.items()
            if at
        }
    except OverflowError:
        raise Invalid("A bound on `created_at` is out of range.") from None


def _convert(given: Any, shape: type[T], what: str, *, strict: bool) -> T:
    try:
        return msgspec.convert(given, shape, strict=strict)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Invalid(f"The {what} is not valid: {str(error)[:500]}") from None
