"""Makes a page's request look as the browser sent it, whatever a proxy did to it on the way."""

from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def as_public(request: HttpRequest) -> None:
    """Links, redirects and the CSRF check all start from the request, so they then agree with the public URL."""
    if not settings.PUBLIC_URL:
        return
    try:
        host = request.get_host()
    except DisallowedHost:
        return  # Django refuses it.
    meta = request.META
    scheme, _, meta["HTTP_HOST"] = settings.PUBLIC_URL.partition("://")
    # A form that came from this server under another of its names, such as through a tunnel, is not from elsewhere.
    own_origins = [f"{scheme}://{host}", *[f"http://{host}"] * (urlsplit(f"//{host}").hostname in _LOOPBACK)]
    if meta.get("HTTP_ORIGIN") in own_origins:
        meta["HTTP_ORIGIN"] = settings.PUBLIC_URL
    # Not every proxy says how it was reached. One that says "http" gets a redirect to https.
    said = meta.get("HTTP_X_FORWARDED_PROTO", "").partition(",")[0].strip().lower()
    meta["wsgi.url_scheme"] = "http" if said == "http" else scheme
