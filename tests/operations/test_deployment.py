"""The public URL, and the container's files."""

import os
import re
import runpy
import subprocess
from pathlib import Path

import pytest
import yaml
from django.test import Client

from memoryreview.accounts.models import User
from memoryreview.errors import Invalid
from memoryreview.settings import deployment
from tests.support.cast import client_of
from tests.support.installation import COMMAND

ROOT = Path(__file__).parents[2]
PUBLIC = "https://memory.example:8443"


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("HTTPS://Memory.Example:443/", "https://memory.example"),
        ("http://[::1]:8000", "http://[::1]:8000"),
        ("https://gedächtnis.example", "https://xn--gedchtnis-x2a.example"),
    ],
)
def test_a_public_url_is_spelt_as_browsers_do(typed, origin):
    assert deployment.origin_of(typed) == origin


@pytest.mark.parametrize(
    "typed", ["memory.example", "https://", "https://a/memory", "https://a:b", "ftp://a", "https://me@a"]
)
def test_any_other_is_refused_by_name(typed):
    with pytest.raises(Invalid, match="MEMORYREVIEW_URL"):
        deployment.origin_of(typed)


def test_the_deployment_check_is_clean():
    command = [*COMMAND, "check", "--deploy", "--fail-level=WARNING"]
    done = subprocess.run(command, env=os.environ | {"MEMORYREVIEW_URL": PUBLIC}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.fixture
def public(settings, monkeypatch):
    monkeypatch.setenv("MEMORYREVIEW_URL", PUBLIC)
    for name, value in runpy.run_path(deployment.__file__).items():
        if name.isupper() and not name.startswith(("_", "LOGGING")):
            setattr(settings, name, value)


@pytest.mark.parametrize(
    ("passed_on", "origin"),
    [
        ({"host": "memory.example:8443", "x-forwarded-proto": "https"}, PUBLIC),
        ({"host": "memory.example"}, PUBLIC),
        ({"host": "127.0.0.1:8000"}, PUBLIC),
        ({"host": "localhost:9000"}, "http://localhost:9000"),
    ],
    ids=["as Caddy does", "without port or scheme", "as plain nginx does", "through a tunnel"],
)
def test_pages_work_whatever_the_proxy_passes_on(public, owner, passed_on, origin):
    browser = Client(enforce_csrf_checks=True, headers=passed_on)
    browser.force_login(User.objects.get(id=owner.actor.id))
    page = browser.get(f"/stores/{owner.store.id}/links/")
    assert f"--url {PUBLIC} " in page.text
    assert page["Strict-Transport-Security"].startswith("max-age=31536000")
    assert page.cookies["csrftoken"]["secure"]

    def post(origin):
        headers = {"origin": origin, "x-csrftoken": page.cookies["csrftoken"].value}
        return browser.post(f"/stores/{owner.store.id}/dreams/", headers=headers).status_code

    others = ["https://evil.example", "http://memory.example:8443", "http://memory.example", "http://localhost:1"]
    assert [*map(post, others), post(origin)] == [403, 403, 403, 403, 302]


def test_another_host_is_refused_and_plain_http_is_redirected(public, owner):
    browser = client_of(owner)
    refused = browser.get("/", headers={"host": "evil.example"})
    assert (refused.status_code, "MEMORYREVIEW_HOSTS" in refused.text) == (400, True)
    assert browser.get("/?a=1", headers={"host": "memory.example", "x-forwarded-proto": "http"}).url == f"{PUBLIC}/?a=1"


def test_compose_has_no_default_secret_and_opens_one_port_on_loopback():
    text = (ROOT / "compose.yaml").read_text()
    assert set(re.findall(r"\$\{\w*(?:PASSWORD|KEY)(..)", text)) == {":?"}
    services = yaml.safe_load(text)["services"]
    assert [port[:10] for service in services.values() for port in service.get("ports", ())] == ["127.0.0.1:"]
    assert services["web"]["volumes"] == services["worker"]["volumes"] == services["beat"]["volumes"]
