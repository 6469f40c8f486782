"""The settings that follow from how the server is deployed. `settings` takes them all."""

from urllib.parse import urlsplit

import environ

from memoryreview.errors import Invalid

_env = environ.Env()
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


def _whole_number(name: str, default: int) -> int:
    if not (typed := _env.str(name, "").strip() or str(default)).isdecimal():
        raise Invalid(f"{name} must be a whole number.")
    return int(typed)


_url = _env.str("MEMORYREVIEW_URL", "").strip()
PUBLIC_URL = _url and origin_of(_url)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *map(str.strip, _env.list("MEMORYREVIEW_HOSTS", default=[]))]
if _host := urlsplit(PUBLIC_URL).hostname:
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)

if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_SECONDS = 365 * 86_400
    # Browsers' preload lists take whole domains, for good. That is for the domain's owner to choose.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

RATE_PER_KEY = _whole_number("MEMORYREVIEW_RATE_PER_KEY", 10_000)
METRICS_KEY = _env.str("MEMORYREVIEW_METRICS_KEY", "").strip()

_level = _env.str("MEMORYREVIEW_LOG_LEVEL", "").strip().lower() or ("info" if PUBLIC_URL else "warning")
if _level not in _LEVELS:
    raise Invalid(f"MEMORYREVIEW_LOG_LEVEL must be one of {', '.join(_LEVELS)}.")
LOGGING_CONFIG = "memoryreview.operations.logs.configure"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "memoryreview.operations.logs.Discreet"}},
    "filters": {"news": {"()": "memoryreview.operations.logs.NotAnOutageAgain"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "ERROR" if _level == "error" else "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.request": {"filters": ["news"]},
        "memoryreview.requests": {"level": _level.upper()},
    },
}
