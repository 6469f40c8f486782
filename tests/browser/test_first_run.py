import re

from playwright.sync_api import expect

from tests.browser.steps import create_admin, number_shown, press


def test_from_first_start_to_receipt_by_keyboard(installation, page):
    create_admin(page, installation.serve())
    press(page, "t", then=re.compile(r"Made \d+ proposals"))
    press(page, "v", then="Evidence")
    accept = page.get_by_role("button", name="Accept", exact=True)
    bar, first = accept.bounding_box(), page.locator("h1").inner_text()
    page.evaluate("window.sameDocument = true")

    press(page, "a", then="Not live until you apply")
    assert accept.bounding_box() == bar
    press(page, "z", then="Took back the decision")
    expect(page.locator("h1")).to_have_text(first)
    page.keyboard.press("c")
    page.keyboard.type("a rare case\n")
    press(page, "r", then="Rejected #")
    press(page, "k", then="a rare case")
    page.keyboard.press("s")
    expect(page.locator("h1")).not_to_have_text(first)
    press(page, "e", then="As proposed")
    expect(page.locator(".editor textarea").first).to_be_focused()
    page.keyboard.type(" Checked by hand.")
    press(page, "Control+Enter", then="Not live until you apply")
    while not page.get_by_text("Everything is decided", exact=True).count():
        press(page, "a", then=f"Accepted {number_shown(page)}.")
    assert page.evaluate("window.sameDocument")

    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Preview and apply")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    press(page, "p", then="Nothing has changed yet")
    press(page, "y", then="Proposed by Dream, edited by pat · accepted by pat")
    expect(page.locator("h1")).to_have_text(re.compile(r"pat\s+applied \d+ proposals to\s+\d+ files"))
    expect(page.locator(".row.added", has_text="Checked by hand.")).to_have_count(1)
    expect(page.locator("main")).not_to_contain_text(first)
    assert installation.run("verify")["ok"]


def test_a_folder_is_uploaded_with_its_structure(installation, page, tmp_path):
    folder = tmp_path / "garden"
    (folder / "memory/beds").mkdir(parents=True)
    (folder / "memory/beds/north.md").write_text("Leeks.\n")
    (folder / "empty.jsonl").touch()
    create_admin(page, installation.serve())
    press(page, "i", then="Drop a folder")
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.get_by_label("Store name")).to_have_value("garden")
    page.get_by_role("button", name="Import").click()
    expect(page.locator("h1")).to_have_text("Imported 1 file and 0 sessions")
    expect(page.locator("main")).to_contain_text("empty.jsonl")
    page.get_by_role("link", name="Browse files").click()
    page.get_by_role("link", name="/beds/north.md").click()
    expect(page.locator("article")).to_have_text("Leeks.")
