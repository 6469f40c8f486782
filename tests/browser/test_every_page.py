"""Every page, with content, as a browser lays it out: accessible in both themes, within its policy, and narrow."""

from urllib.parse import urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.contrib.staticfiles import finders
from django.test import Client
from django.urls import resolve

from memoryreview.accounts.models import User
from memoryreview.accounts.people import setup_token
from memoryreview.stores.access import open_store
from tests.people.conftest import code_for
from tests.people.servers import Receiver
from tests.support.cast import PASSWORD
from tests.test_permissions import ROUTES, world  # noqa: F401
from tests.web.test_pages import fill

AXE = """options => axe.run(options).then(({ violations }) =>
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)}`))"""


@pytest.fixture
def rendered(world):  # noqa: F811
    """Answers by address. They are fetched first, because Django will not query beside the browser's event loop."""
    clients, filled = world
    pages = fill(open_store(User.objects.get(username="owner").actor, filled("{store}")))
    with_content = {resolve(urlsplit(address).path).route for address in pages.values()}
    listed = [filled(call.removeprefix("GET ")) for call, *_ in ROUTES if call.startswith("GET ")]
    others = [
        a
        for a in listed
        if not a.startswith(("/api/", "/v1/", "/metrics", "/readyz"))
        and resolve(urlsplit(a).path).route not in with_content
    ]
    variants = [pages["proposal"] + "?edit", pages["file"] + "?source", pages["files"] + "?q=alert", "/nowhere"]
    answers = {address: clients["owner"].get(address) for address in (*pages.values(), *variants, "/inbox/")}
    answers |= {address: clients["admin"].get(address) for address in others if address not in answers}
    answers |= {a: answer for a in others if answers[a].status_code == 302 and (answer := Client().get(a))}
    answers["redaction preview"] = clients["owner"].post(pages["redact"], {"text": "onerror"})
    answers |= passing_pages(clients["admin"], filled("/admin/people/{person}/"))
    return {a: answer for a, answer in answers.items() if "html" in answer.get("Content-Type", "") and answer.content}


def passing_pages(admin, person):
    """Those that are shown once, or only on the way in."""
    secret = "A" * 32
    with Receiver().running() as receiver:
        webhook = admin.post("/accounts/notices/", {"kind": "webhook", "url": receiver.url})
    answers = {
        "webhook": webhook,
        "invited": admin.post("/admin/invitations/", {"days": "7"}),
        "reset link": admin.post(person, {"reset": ""}),
        "key": admin.post("/admin/agents/new/", {"name": "new", "days": "1"}),
        "recovery codes": admin.post(
            "/accounts/two-factor/", {"secret": secret, "code": code_for(secret, 1), "password": PASSWORD}
        ),
        "two-factor is on": admin.get("/accounts/two-factor/"),
        "code": Client().post("/accounts/login/", {"username": "admin", "password": PASSWORD}, follow=True),
    }
    for name, source in (("join", "invited"), ("reset", "reset link")):
        answers[name] = Client().get(urlsplit(answers[source].context["link"]).path)
    User.objects.update(is_admin=False)
    answers["setup"] = Client().get(f"/setup/{setup_token()}/")
    assert {answer.status_code for answer in answers.values()} == {200}
    assert answers["code"].templates[0].name == "accounts/code.html"
    return answers


@pytest.mark.one_database
def test_every_page_passes_axe_in_both_themes_and_fits_a_phone(rendered, page):
    faults = {}
    page.add_init_script(AXE_SCRIPT)
    page.route("**/*", lambda route: route.abort())
    page.route("**/static/**", lambda route: route.fulfill(path=finders.find(route.request.url.split("/static/")[1])))
    # Without htmx no page asks for more, so none changes while it is being looked at.
    page.route("**/htmx*.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    for address, answer in rendered.items():
        page.route(
            "**/page", lambda route, _, a=answer: route.fulfill(body=a.content, headers=dict(a.headers)), times=1
        )
        page.set_viewport_size({"width": 1280, "height": 900})
        page.emulate_media(color_scheme="light")
        page.goto("http://localhost/page")
        found = page.evaluate(AXE, {})
        page.set_viewport_size({"width": 390, "height": 800})
        page.emulate_media(color_scheme="dark")
        found += page.evaluate(
            AXE, {"runOnly": ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]}
        )
        found += ["wider than a phone"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")
        faults |= {address: found} if found else {}
    assert len(rendered) > 50
    assert faults == {}, "\n".join(f"{address}: {found}" for address, found in faults.items())
