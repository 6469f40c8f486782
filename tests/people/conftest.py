import base64
import hmac
import re
import time

import pytest
from django.test import Client

from memoryreview.accounts.people import add_person
from memoryreview.audit.actors import operator
from memoryreview.audit.models import Event
from tests.people.servers import Mailbox, Provider, Receiver
from tests.support.cast import PASSWORD
from tests.support.services import wait_for


@pytest.fixture
def pat(db):
    return add_person(operator(), "pat", PASSWORD, email="Pat@example.com")


@pytest.fixture
def boss(db):
    """An admin's browser."""
    person = add_person(operator(), "boss", PASSWORD, is_admin=True)
    client = log_in("boss")
    client.person = person
    return client


@pytest.fixture
def provider(settings):
    with Provider().running() as provider:
        settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = provider.url, "ours", "shared"
        yield provider


@pytest.fixture
def mailbox(settings):
    with Mailbox().running() as mailbox:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", mailbox.port
        settings.SENDS_MAIL, settings.PUBLIC_URL = True, "http://memory.example"
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "memory.example"]
        yield mailbox


@pytest.fixture
def receiver(settings):
    with Receiver().running() as receiver:
        settings.NOTICE_HOSTS = [f"127.0.0.1:{receiver.port}"]
        yield receiver


def log_in(name, password=PASSWORD, client=None, **more):
    client = client or Client()
    client.answer = client.post("/accounts/login/", {"username": name, "password": password, **more})
    return client


def who(client):
    answer = client.get("/accounts/")
    return answer.context["user"].username if answer.status_code == 200 else None


def shown_once(answer):
    return re.search(r'<pre id="secret"[^>]*>([^<]+)', answer.text)[1]


def mailed_path(mailbox):
    wait_for(lambda: mailbox, "a message")
    return re.search(r"http://memory\.example(/\S+)", mailbox.pop().get_content())[1]


def actions():
    return list(Event.objects.filter(chain_id="accounts").order_by("number").values_list("action", flat=True))


def code_for(secret, steps_ahead=0):
    """RFC 6238, apart from the library under test."""
    mac = hmac.digest(base64.b32decode(secret), (int(time.time()) // 30 + steps_ahead).to_bytes(8), "sha1")
    return f"{(int.from_bytes(mac[mac[-1] & 15 :][:4]) & 0x7FFFFFFF) % 10**6:06}"


def turn_on_two_factor(client):
    secret = shown_once(client.get("/accounts/two-factor/"))
    answer = client.post("/accounts/two-factor/", {"secret": secret, "code": code_for(secret), "password": PASSWORD})
    return secret, shown_once(answer).split()
