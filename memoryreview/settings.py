import gc
from importlib.util import find_spec
from pathlib import Path

import environ

from memoryreview.deployment import *  # noqa: F403
from memoryreview.home import private_home, secret_key
from memoryreview.people_settings import *  # noqa: F403

env = environ.Env()

# At the usual rate, collecting takes a fifth of a start-up, an import or a large diff, and finds next to nothing.
gc.set_threshold(50_000)

HOME = private_home()
REDIS_URL = env.str("REDIS_URL", "")
MAX_FILES_PER_STORE = env.int("MEMORYREVIEW_MAX_FILES_PER_STORE", 1_000_000)
LEASE_SECONDS = max(env.float("MEMORYREVIEW_LEASE_SECONDS", 30), 1)
ANTHROPIC_API_KEY = env.str("ANTHROPIC_API_KEY", "")
ANTHROPIC_BASE_URL = env.str("ANTHROPIC_BASE_URL", "") or None
SECRET_KEY = env.str("MEMORYREVIEW_SECRET_KEY", "") or secret_key(HOME)

_SQLITE = "django.db.backends.sqlite3"
_url = env.str("DATABASE_URL", "")
_database = env.db_url_config(_url) if _url else {"ENGINE": _SQLITE, "NAME": str(HOME / "memoryreview.sqlite3")}
if _database.get("ENGINE") == _SQLITE:
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA synchronous=FULL; PRAGMA secure_delete=ON; PRAGMA wal_autocheckpoint=8000",
    }
else:
    # Without these, a database host that has vanished holds every request for minutes.
    _patience = {"connect_timeout": 5, "keepalives_idle": 15, "keepalives_interval": 5, "tcp_user_timeout": 30_000}
    _database["OPTIONS"] = _patience | _database.get("OPTIONS", {})
DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "django_htmx",
    "template_partials",
    "memoryreview.audit",
    "memoryreview.jobs",
    "memoryreview.accounts",
    "memoryreview.notices",
    "memoryreview.stores",
    "memoryreview.transcripts",
    "memoryreview.sources",
    "memoryreview.review",
    "memoryreview.dreams",
    "memoryreview.mirrors",
    "memoryreview.wiki",
    "memoryreview.trust",
    "memoryreview.questions",
    "memoryreview.redaction",
    "memoryreview.web",
]
MIDDLEWARE = [
    "memoryreview.api.door.door",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "memoryreview.web.middleware.SignInRequired",
    "memoryreview.web.middleware.Pages",
]
ROOT_URLCONF = "memoryreview.web.urls"

# A wheel carries templates and static files inside the package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "memoryreview.web.tags",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
# Found by path, because installing ninja as an app would load pydantic for every command.
STATICFILES_DIRS = [_assets / "static", Path(str(find_spec("ninja").origin)).with_name("static")]  # type: ignore[union-attr]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
# Browsers share cookies between ports, and other Django projects on localhost use the default name.
SESSION_COOKIE_NAME = "memoryreview_session"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FILES = 20_000

TIME_ZONE = "UTC"
USE_I18N = False
