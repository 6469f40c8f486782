"""The server, its worker, commands and a browser, each as a process of its own."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from django.contrib.auth.hashers import ScryptPasswordHasher
from django.db import connection
from playwright.sync_api import expect

from memoryreview.accounts.models import User
from memoryreview.accounts.people import add_person
from memoryreview.audit.actors import operator
from tests.browser.steps import create_admin
from tests.people.conftest import code_for
from tests.people.servers import Provider
from tests.support.cast import PASSWORD


@pytest.fixture
def installation(installation, committing_db):
    """On a copy of the tests' database, which saves migrating."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA journal_mode=WAL")
    server = installation.env["DATABASE_URL"].rpartition("/")[0] or "sqlite://"
    installation.env["DATABASE_URL"] = f"{server}/{name}"
    return installation


def attempt(server, name, password):
    with httpx.Client(base_url=server.url, timeout=60) as client:
        token = client.get("/accounts/login/").cookies["csrftoken"]
        return client.post(
            "/accounts/login/", data={"username": name, "password": password, "csrfmiddlewaretoken": token}
        )


def test_from_invitation_through_the_provider_to_deactivation(installation, page, browser):
    with Provider().running() as provider:
        oidc = {"ISSUER": provider.url, "CLIENT_ID": "ours", "CLIENT_SECRET": "shared", "NAME": "Acme"}
        installation.env |= {f"MEMORYREVIEW_OIDC_{name}": value for name, value in oidc.items()}
        server = installation.serve("--no-worker")
        create_admin(admin := browser.new_page(), server)
        admin.goto(f"{server.url}/admin/invitations/")
        admin.get_by_role("button", name="Invite").click()

        page.goto(admin.locator("#secret").inner_text())
        page.get_by_label("Username").fill("kim")
        page.get_by_role("button", name="Use Acme").click()
        page.locator("summary", has_text="kim").click()
        page.get_by_role("link", name="Your account").click()
        page.get_by_role("link", name="Turn on").click()
        page.get_by_label("Code from the app").fill(code_for(page.locator("#secret").inner_text()))
        page.get_by_role("button", name="Turn on").click()
        expect(page.locator("h1")).to_contain_text("recovery codes")
        recovery = page.locator("#secret").inner_text().split()

        page.context.clear_cookies()
        page.goto(f"{server.url}/accounts/notices/")
        page.get_by_role("button", name="Continue with Acme").click()
        page.get_by_label("Code").fill(recovery[0])
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Notices")

    admin.on("dialog", lambda dialog: dialog.accept())
    admin.goto(f"{server.url}/admin/")
    admin.get_by_role("link", name="kim").click()
    admin.get_by_role("button", name="Deactivate").click()
    expect(admin.locator("main")).to_contain_text("kim used a recovery code")
    expect(admin.get_by_role("button", name="Reactivate")).to_be_visible()
    page.reload()
    expect(page.locator("h1")).to_have_text("Sign in")


def test_two_servers_count_guesses_together_and_a_command_lets_the_owner_back_in(installation):
    add_person(operator(), "pat", PASSWORD)
    # The usual hash would cost seconds for ten guesses.
    User.objects.update(password=ScryptPasswordHasher().encode(PASSWORD, "salt" * 6, n=2))
    servers = [installation.serve("--no-worker") for _ in range(2)]
    with ThreadPoolExecutor(14) as pool:
        answers = pool.map(lambda server: attempt(server, "pat", "guess").status_code, servers * 7)
    assert sorted(answers) == [200] * 10 + [429] * 4
    installation.run("user", "reset", "pat", "--password-stdin", stdin=f"\N{BYTE ORDER MARK}{PASSWORD}\r\n")
    assert attempt(servers[0], "pat", PASSWORD).status_code == 302
