import re

import httpx
from playwright.sync_api import expect

from tests.browser.steps import create_admin


def test_an_admin_creates_narrows_and_revokes_an_agent(installation, page):
    server = installation.serve("--demo")
    create_admin(page, server)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("main").get_by_role("link", name="Agents and people").click()
    page.get_by_role("link", name="New agent").click()
    page.get_by_label("Name").fill("helper")
    page.get_by_role("combobox").select_option("demo")
    page.get_by_role("button", name="Create").click()
    # The page's script changes the address, so that the reload below sends no form.
    expect(page).to_have_url(re.compile("/agents/agent_"))
    secret = page.locator("#secret").inner_text()

    def grants():
        answer = httpx.get(f"{server.url}/api/stores", headers={"x-api-key": secret}, timeout=60)
        return answer.json()["stores"][0]["grants"] if answer.is_success else answer.status_code

    assert grants() == [{"prefix": "/", "rights": ["read", "propose"]}]
    page.reload()
    expect(page.locator("main")).to_contain_text("9 files in the whole store")
    expect(page.locator("main")).to_contain_text("Last used")
    assert secret not in page.content()

    page.get_by_role("button", name="Remove the grant").click()
    expect(page.locator("main")).to_contain_text("It has no grant")
    page.get_by_role("combobox").select_option("demo")
    page.get_by_label("propose").uncheck()
    page.get_by_label("Only under").fill("team")
    page.get_by_role("button", name="Grant", exact=True).click()
    expect(page.locator("main")).to_contain_text("0 files under /team/")
    assert grants() == [{"prefix": "/team/", "rights": ["read"]}]

    page.get_by_role("button", name="Revoke").click()
    expect(page.locator("main")).to_contain_text("The key has stopped working")
    assert grants() == 401
    page.reload()
    expect(page.locator("main")).to_contain_text("helper was refused: revoked key")
