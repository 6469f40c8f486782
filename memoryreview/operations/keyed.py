"""What `/v1`, `/api` and `/mcp` do alike: read a request's body, and answer a fault in the code."""

import logging
from wsgiref.types import WSGIEnvironment

from django.conf import settings

from memoryreview.errors import Refusal, TooLarge
from memoryreview.operations.outages import weather
from memoryreview.text.nesting import check_nesting

logger = logging.getLogger(__name__)


class Broken(Refusal):
    status = 500


def failure(error: Exception, request_id: str = "") -> Refusal:
    """What to tell the client of an error that no rule raised."""
    if passing := weather(error):
        return passing
    logger.error("Request %s failed", request_id or "to MCP", exc_info=error)
    return Broken("An unexpected error; the server's log has the details.")


def json_body(environ: WSGIEnvironment) -> bytes:
    """Within the limits of size and nesting, but not yet parsed."""
    limit, declared = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, int(environ.get("CONTENT_LENGTH") or 0)
    # A chunked body declares no length, and in HTTP/2 none has to.
    is_streamed = "HTTP_TRANSFER_ENCODING" in environ or not environ["SERVER_PROTOCOL"].startswith("HTTP/1")
    wanted = declared or (limit + 1) * is_streamed
    body: bytes = environ["wsgi.input"].read(wanted) if wanted and declared <= limit else b""
    if max(declared, len(body)) > limit:
        raise TooLarge(f"A request's body holds at most {limit // 2**20} MB.")
    check_nesting(body)
    return body
