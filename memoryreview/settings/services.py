"""The data folder, the database, Redis and Claude."""

from typing import Any
from urllib.parse import urlsplit

import environ

from memoryreview.errors import Invalid
from memoryreview.home import private_home, secret_key
from memoryreview.settings import variables

try:
    HOME = private_home()
    SECRET_KEY = variables.text("MEMORYREVIEW_SECRET_KEY") or secret_key(HOME)
except OSError as error:
    raise Invalid(f"The data folder cannot be used: {error}. MEMORYREVIEW_HOME chooses another.") from None

REDIS_URL = variables.url("REDIS_URL", "redis", "rediss")
if not (urlsplit(REDIS_URL).path.strip("/") or "0").isdecimal():
    raise Invalid("REDIS_URL must end with the number of a database, as in redis://host/0.")
LEASE_SECONDS = max(variables.seconds("MEMORYREVIEW_LEASE_SECONDS", 30), 1)
ANTHROPIC_API_KEY = variables.text("ANTHROPIC_API_KEY")
ANTHROPIC_BASE_URL = variables.text("ANTHROPIC_BASE_URL") or None

_SQLITE = "django.db.backends.sqlite3"
_url = variables.url("DATABASE_URL", "postgres", "postgresql", "sqlite")
_database: dict[str, Any]
_database = environ.Env.db_url_config(_url) if _url else {"ENGINE": _SQLITE, "NAME": str(HOME / "memoryreview.sqlite3")}
if _database["NAME"] == ":memory:":
    raise Invalid("DATABASE_URL must name a file, as in sqlite:////srv/memory.sqlite3.")
if _database["ENGINE"] == _SQLITE:
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA synchronous=FULL; PRAGMA secure_delete=ON; PRAGMA wal_autocheckpoint=8000",
    }
else:
    # Without these, a database host that has vanished holds every request for minutes.
    _patience = {"connect_timeout": 5, "keepalives_idle": 15, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
    _database["OPTIONS"] = _patience | _database.get("OPTIONS", {})
    if not (_database["NAME"] or "service" in _database["OPTIONS"]):
        raise Invalid("DATABASE_URL must name a database, as in postgres://user:password@host/name.")
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
