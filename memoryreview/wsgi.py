import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memoryreview.settings")

_django = get_wsgi_application()

from memoryreview.operations.traffic import observed  # noqa: E402  (it needs Django to be set up)


def _route(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    if environ.get("PATH_INFO") in ("/mcp", "/mcp/"):
        from memoryreview.mcp.door import door

        return door(environ, start_response)
    return _django(environ, start_response)


application = observed(_route)
