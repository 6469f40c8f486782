"""Carries one message to a chat or a webhook, in a process of its own: an errand on stdin, the outcome on stdout.

There it can be held to a time limit and to public addresses, whatever a library does, and nothing that a library logs
about a secret URL is kept. The server does not load those libraries at all.
"""

import json
import re
import socket
import sys
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

# Apprise can also write to this machine's desktop, log and files, so its services are let in one by one.
CHATS = {
    "slack": "Slack",
    "workflows": "Microsoft Teams",
    "workflow": "Microsoft Teams",
    "discord": "Discord",
    "gchat": "Google Chat",
    "mmost": "Mattermost",
    "mmosts": "Mattermost",
    "rocket": "Rocket.Chat",
    "rockets": "Rocket.Chat",
    "zulip": "Zulip",
    "tgram": "Telegram",
    "ntfy": "ntfy",
    "ntfys": "ntfy",
}
INTERNAL = "That address is internal. The operator can allow it with MEMORYREVIEW_NOTICE_HOSTS."
_UNKNOWN = f"That is not the address of a chat that is known here: {', '.join(dict.fromkeys(CHATS.values()))}."
_SECONDS = 8


def allowed_places(hosts: Iterable[str]) -> set[tuple[str, int | None]]:
    """Addresses and ports, from the operator's `host` or `host:port`."""
    places: set[tuple[str, int | None]] = set()
    for host in hosts:
        with suppress(OSError, ValueError):
            named = urlsplit(f"//{host}")
            places |= {(str(found[4][0]), named.port) for found in socket.getaddrinfo(named.hostname, None)}
    return places


def may_call(address: str, port: int, allowed: set[tuple[str, int | None]]) -> bool:
    from apprise.utils.http import is_public_ip_address

    is_public: bool = is_public_ip_address(address)  # type: ignore[no-untyped-call]
    return is_public or bool({(address, port), (address, None)} & allowed)


def _guard(allowed: set[tuple[str, int | None]]) -> list[object]:
    """Judges each connection by the address that it is really made to, so no name or redirect gets round it."""
    stopped: list[object] = []

    def judge(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("socket.connect", "socket.sendto"):
            place = arguments[1]
            if not (isinstance(place, tuple) and may_call(place[0], place[1], allowed)):
                stopped.append(place)
                raise PermissionError

    sys.addaudithook(judge)
    return stopped


def to_chat(url: str, message: dict[str, Any] | None) -> dict[str, str]:
    import apprise
    from apprise.plugins import url_to_dict

    scheme = url.partition("://")[0].lower()
    parts = url_to_dict(url) if scheme in (*CHATS, "https") else None  # type: ignore[no-untyped-call]
    if not parts or parts["schema"] not in CHATS:
        return {"error": _UNKNOWN}
    # An address can name a template to read, from a file or from the web.
    asset = apprise.AppriseAsset(
        app_id="memoryreview", allow_path="", allow_url="", image_url_mask="", image_url_logo="", http_redirects=False
    )
    chats, service = apprise.Apprise(asset=asset), CHATS[parts["schema"]]
    if "template" in parts.get("qsd", {}) or not chats.add(parts):
        return {"error": f"That is not a complete address for {service}, or it names a template."}
    if message and not (result := chats.notify(message["body"], message["title"], body_format="text")):
        status = re.search(r"error=(\d{3})\b", " ".join(entry.message for entry in result.logs()))
        return {"error": f"{service} answered {status[1]}." if status else f"{service} could not be reached."}
    return {"service": service}


def to_webhook(url: str, secret: str, message: dict[str, Any] | None) -> dict[str, str]:
    import requests
    from standardwebhooks import Webhook

    if not url.lower().startswith(("https://", "http://")):
        return {"error": "A webhook's address begins with https://."}
    requests.Request("POST", url).prepare()
    if message:
        now = datetime.now(UTC)
        body = json.dumps({"type": message["type"], "timestamp": now.isoformat(), "data": message["data"]})
        headers = {
            "content-type": "application/json",
            "webhook-id": message["id"],
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(secret).sign(message["id"], now, body),
        }
        try:
            answer = requests.post(url, body, headers=headers, timeout=_SECONDS, allow_redirects=False, stream=True)
        except requests.RequestException as error:
            return {"error": f"The webhook could not be reached ({type(error).__name__})."}
        if not 200 <= answer.status_code < 300:
            return {"error": f"The webhook answered {answer.status_code}."}
    return {"service": "Webhook"}


def main() -> None:
    """An errand without a message only checks the address's form."""
    errand = json.load(sys.stdin)
    stopped = _guard(allowed_places(errand["allowed"]))
    try:
        if errand["kind"] == "chat":
            outcome = to_chat(errand["url"], errand["message"])
        else:
            outcome = to_webhook(errand["url"], errand["secret"], errand["message"])
    except Exception:
        outcome = {"error": "That address cannot be used. Copy it again."}
    json.dump({"error": INTERNAL} if stopped and "error" in outcome else outcome, sys.stdout)


if __name__ == "__main__":
    main()
