"""The settings of signing in, mail and notices."""

from urllib.parse import urlsplit

import environ

from memoryreview.deployment import PUBLIC_URL
from memoryreview.errors import Invalid

_env = environ.Env()

OIDC_ISSUER = _env.str("MEMORYREVIEW_OIDC_ISSUER", "").strip().rstrip("/")
OIDC_CLIENT_ID = _env.str("MEMORYREVIEW_OIDC_CLIENT_ID", "").strip()
OIDC_CLIENT_SECRET = _env.str("MEMORYREVIEW_OIDC_CLIENT_SECRET", "").strip()
OIDC_NAME = _env.str("MEMORYREVIEW_OIDC_NAME", "").strip() or "single sign-on"
if OIDC_ISSUER and not OIDC_CLIENT_ID:
    raise Invalid("MEMORYREVIEW_OIDC_ISSUER also takes MEMORYREVIEW_OIDC_CLIENT_ID.")
# Only TLS vouches for the tokens that the provider sends back.
_on_loopback = urlsplit(OIDC_ISSUER).hostname in ("localhost", "127.0.0.1", "::1")
if OIDC_ISSUER and not (OIDC_ISSUER.startswith("https://") or _on_loopback):
    raise Invalid("MEMORYREVIEW_OIDC_ISSUER must begin with https://.")

_smtp_url = _env.str("MEMORYREVIEW_SMTP_URL", "").strip()
_public_host = urlsplit(PUBLIC_URL).hostname
SENDS_MAIL = bool(_smtp_url)
if SENDS_MAIL:
    if not _smtp_url.startswith(("smtp://", "smtp+tls://", "smtp+ssl://")):
        raise Invalid("MEMORYREVIEW_SMTP_URL must begin with smtp+tls://, smtp+ssl:// or smtp://.")
    if not _public_host:
        raise Invalid("MEMORYREVIEW_SMTP_URL also takes MEMORYREVIEW_URL, for the links in messages.")
    _mail = _env.email_url_config(_smtp_url)
    _usual_port = 465 if _mail.get("EMAIL_USE_SSL") else 587 if _mail.get("EMAIL_USE_TLS") else 25
    vars().update(_mail, EMAIL_PORT=_mail["EMAIL_PORT"] or _usual_port)
DEFAULT_FROM_EMAIL = _env.str("MEMORYREVIEW_MAIL_FROM", "").strip() or f"memoryreview@{_public_host or 'localhost'}"
EMAIL_TIMEOUT = 10
NOTICE_HOSTS = [host.strip() for host in _env.list("MEMORYREVIEW_NOTICE_HOSTS", default=[]) if host.strip()]

PASSWORD_RESET_TIMEOUT = 24 * 3600
ACCOUNT_ADAPTER = "memoryreview.web.signing_in.Accounts"
MFA_ADAPTER = "memoryreview.accounts.second_factor.SecondFactors"
MFA_TOTP_ISSUER = "memoryreview"
MFA_TOTP_TOLERANCE = 1
SOCIALACCOUNT_ADAPTER = "memoryreview.web.oidc.SignOns"
