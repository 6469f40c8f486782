"""The server's address, its limits and its logs."""

import re
from urllib.parse import urlsplit

from memoryreview.errors import Invalid
from memoryreview.settings import variables

_LEVELS = ("info", "warning", "error")


def origin_of(url: str) -> str:
    """As a browser spells it in an Origin header."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        is_bare = not (parts.path.strip("/") or parts.query or parts.fragment or parts.username or " " in host)
    except ValueError:
        is_bare = False
    if not (is_bare and host and parts.scheme in ("http", "https")):
        raise Invalid("MEMORYREVIEW_URL must look like https://memory.example.com, with a port if need be but no path.")
    is_usual_port = port in (None, 443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{'' if is_usual_port else f':{port}'}"


def _without_port(host: str) -> str:
    """Django drops a request's port before it compares, so a host listed with one would never match."""
    return re.sub(r":\d+$", "", host)


_url = variables.text("MEMORYREVIEW_URL")
PUBLIC_URL = _url and origin_of(_url)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *map(_without_port, variables.hosts("MEMORYREVIEW_HOSTS"))]
if _host := urlsplit(PUBLIC_URL).hostname:
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)

if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_SECONDS = 365 * 86_400
    # Browsers' preload lists take whole domains, for good. That is for the domain's owner to choose.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

MAX_FILES_PER_STORE = variables.whole_number("MEMORYREVIEW_MAX_FILES_PER_STORE", 1_000_000)
RATE_PER_KEY = variables.whole_number("MEMORYREVIEW_RATE_PER_KEY", 10_000)
METRICS_KEY = variables.text("MEMORYREVIEW_METRICS_KEY")

_level = variables.text("MEMORYREVIEW_LOG_LEVEL").lower() or ("info" if PUBLIC_URL else "warning")
if _level not in _LEVELS:
    raise Invalid(f"MEMORYREVIEW_LOG_LEVEL must be one of {', '.join(_LEVELS)}.")
LOGGING_CONFIG = "memoryreview.operations.logs.configure"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "memoryreview.operations.logs.Discreet"}},
    "filters": {
        "news": {"()": "memoryreview.operations.logs.NotAnOutageAgain"},
        "redis": {"()": "memoryreview.operations.logs.RedisInPlainWords"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet", "filters": ["redis"]}},
    "root": {"handlers": ["stderr"], "level": "ERROR" if _level == "error" else "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.request": {"filters": ["news"]},
        "memoryreview.requests": {"level": _level.upper()},
    },
}
