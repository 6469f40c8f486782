"""The settings of signing in, mail and notices."""

from urllib.parse import urlsplit

import environ

from memoryreview.errors import Invalid
from memoryreview.settings import variables
from memoryreview.settings.deployment import PUBLIC_URL

OIDC_ISSUER = variables.url("MEMORYREVIEW_OIDC_ISSUER", "https", "http").rstrip("/")
OIDC_CLIENT_ID = variables.text("MEMORYREVIEW_OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET = variables.text("MEMORYREVIEW_OIDC_CLIENT_SECRET")
OIDC_NAME = variables.text("MEMORYREVIEW_OIDC_NAME") or "single sign-on"
if OIDC_ISSUER and not OIDC_CLIENT_ID:
    raise Invalid("MEMORYREVIEW_OIDC_ISSUER also takes MEMORYREVIEW_OIDC_CLIENT_ID.")
if OIDC_CLIENT_ID and not OIDC_ISSUER:
    raise Invalid("MEMORYREVIEW_OIDC_CLIENT_ID also takes MEMORYREVIEW_OIDC_ISSUER.")
# Only TLS vouches for the tokens that the provider sends back.
_on_loopback = urlsplit(OIDC_ISSUER).hostname in ("localhost", "127.0.0.1", "::1")
if OIDC_ISSUER and not (OIDC_ISSUER.startswith("https://") or _on_loopback):
    raise Invalid("MEMORYREVIEW_OIDC_ISSUER must begin with https://.")

_smtp_url = variables.url("MEMORYREVIEW_SMTP_URL", "smtp+tls", "smtp+ssl", "smtp")
_public_host = urlsplit(PUBLIC_URL).hostname
SENDS_MAIL = bool(_smtp_url)
if SENDS_MAIL:
    if not _public_host:
        raise Invalid("MEMORYREVIEW_SMTP_URL also takes MEMORYREVIEW_URL, for the links in messages.")
    _mail = environ.Env.email_url_config(_smtp_url)
    _usual_port = 465 if _mail.get("EMAIL_USE_SSL") else 587 if _mail.get("EMAIL_USE_TLS") else 25
    vars().update(_mail, EMAIL_PORT=_mail["EMAIL_PORT"] or _usual_port)
DEFAULT_FROM_EMAIL = variables.text("MEMORYREVIEW_MAIL_FROM") or f"memoryreview@{_public_host or 'localhost'}"
if "@" not in DEFAULT_FROM_EMAIL:
    raise Invalid("MEMORYREVIEW_MAIL_FROM must be an e-mail address.")
EMAIL_TIMEOUT = 10
NOTICE_HOSTS = variables.hosts("MEMORYREVIEW_NOTICE_HOSTS")

PASSWORD_RESET_TIMEOUT = 24 * 3600
ACCOUNT_ADAPTER = "memoryreview.web.signing_in.Accounts"
MFA_ADAPTER = "memoryreview.accounts.second_factor.SecondFactors"
MFA_TOTP_ISSUER = "memoryreview"
MFA_TOTP_TOLERANCE = 1
SOCIALACCOUNT_ADAPTER = "memoryreview.web.oidc.SignOns"
