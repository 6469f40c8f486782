"""What the browser tests share. Each step returns only once the page that it brings up can take the next key."""

import re

from playwright.sync_api import expect

from tests.support.cast import PASSWORD

expect.set_options(timeout=60_000)


def arrive(page, text):
    """Waits for text that the page before did not have. A message fades, so it need not be visible still."""
    expect(page.locator("main")).to_contain_text(text)
    page.wait_for_load_state()


def press(page, key, then):
    page.keyboard.press(key)
    arrive(page, then)


def number_shown(page):
    return re.search(r"#\d+", page.locator(".byline").inner_text())[0]


def create_admin(page, server):
    page.goto(re.search(r"http://\S+/setup/\S+", server.log.read_text())[0])
    expect(page.get_by_label("Username")).to_be_focused()
    page.keyboard.type("pat")
    page.keyboard.press("Tab")
    page.keyboard.type(PASSWORD)
    press(page, "Enter", then="Try the demo")


def sign_in(page, server, name):
    page.context.clear_cookies()
    page.goto(f"{server.url}/accounts/login/")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Enter", then="Stores")
