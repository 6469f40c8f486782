"""The official SDK, set up to reach hosted stores."""

from collections.abc import Iterator
from contextlib import contextmanager

import anthropic
from django.conf import settings

from memoryreview.errors import Conflict, Invalid, NotFound, Refusal, TooMany
from memoryreview.mirrors.hosted.pacing import PACER

_REFUSALS: dict[int, type[Refusal]] = {404: NotFound, 409: Conflict, 429: TooMany}


def hosted_client() -> anthropic.Anthropic:
    if not settings.ANTHROPIC_API_KEY:
        raise Invalid("Reaching a hosted store takes an API key. Set ANTHROPIC_API_KEY where memoryreview runs.")
    return anthropic.Anthropic(
        api_key=settings.ANTHROPIC_API_KEY,
        base_url=settings.ANTHROPIC_BASE_URL or "https://api.anthropic.com",
        timeout=anthropic.Timeout(60, connect=5),
        middleware=[PACER],
        open_telemetry=False,
    )


@contextmanager
def hosted_errors() -> Iterator[None]:
    try:
        yield
    except anthropic.APIError as error:
        raise refusal_of(error) from error


def refusal_of(error: anthropic.APIError) -> Refusal:
    """A 401 or 403 there is about the server's key, so it does not become one here."""
    if isinstance(error, anthropic.APIConnectionError):
        return Refusal("The host could not be reached, or did not answer.")
    if not isinstance(error, anthropic.APIStatusError):
        return Refusal("The host's answer could not be read.")
    if error.status_code == 401:
        return Refusal("The host does not accept the key in ANTHROPIC_API_KEY.")
    said = " ".join(str(error.api_message or "no reason given").replace("\0", "").split())[:300]
    return _REFUSALS.get(error.status_code, Refusal)(f"The host answered {error.status_code}: {said}")
