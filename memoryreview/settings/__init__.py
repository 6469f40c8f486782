"""Django's settings. Those that an operator can change are in the modules beside this one."""

import gc
from importlib.util import find_spec
from pathlib import Path

from memoryreview.settings.deployment import *  # noqa: F403
from memoryreview.settings.people import *  # noqa: F403
from memoryreview.settings.services import *  # noqa: F403

# At the usual rate, collecting takes a fifth of a start-up, an import or a large diff, and finds next to nothing.
gc.set_threshold(50_000)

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
_package = Path(__file__).resolve().parents[1]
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
