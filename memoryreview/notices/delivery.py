"""Hands one message to the mail server or to the courier."""

import json
import os
import subprocess
import sys
from dataclasses import asdict

from django.conf import settings

from memoryreview.accounts import vault
from memoryreview.accounts.mail import Undelivered, send_mail
from memoryreview.notices import courier
from memoryreview.notices.models import Channel, Kind
from memoryreview.notices.news import Message, link

TIME_LIMIT_SECONDS = 20
# No proxy, which would hide where a call goes, and none of the server's secrets.
_PASSED_ON = ("PYTHONPATH", "LD_LIBRARY_PATH", "REQUESTS_CA_BUNDLE")


def deliver(channel: Channel, message: Message) -> None:
    if channel.kind != Kind.MAIL:
        run_courier(channel, message)
    elif not channel.person.email:
        raise Undelivered("You have no e-mail address here.")
    else:
        footer = f"To hear less often, or not at all:\n{link(channel, 'notices')}"
        send_mail(channel.person.email, f"memoryreview: {message.title}", f"{message.body}\n\n{footer}\n")


def run_courier(channel: Channel, message: Message | None) -> str:
    """Returns the service's name. With no message, nothing is called."""
    errand = {
        "kind": channel.kind,
        "url": vault.decrypt(channel.encrypted_url),
        "secret": channel.encrypted_secret and vault.decrypt(channel.encrypted_secret),
        "message": message and asdict(message),
        "allowed": settings.NOTICE_HOSTS,
    }
    try:
        done = subprocess.run(
            [sys.executable, "-P", courier.__file__],
            input=json.dumps(errand).encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # The account's `.netrc` must not lend its passwords.
            env={"NETRC": os.devnull} | {name: os.environ[name] for name in _PASSED_ON if name in os.environ},
            timeout=TIME_LIMIT_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise Undelivered(f"There was no answer in {TIME_LIMIT_SECONDS} seconds.") from None
    except (subprocess.CalledProcessError, OSError) as error:
        raise Undelivered(f"The server could not run its sender ({type(error).__name__}).") from None
    outcome: dict[str, str] = json.loads(done.stdout)
    if "error" in outcome:
        raise Undelivered(outcome["error"])
    return outcome["service"]
