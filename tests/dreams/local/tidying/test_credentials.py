from tests.dreams.local.tidying.tidied import STAMP, tidied

PASSWORD = "made-up-9Zq4!"


def test_a_secret_goes_and_is_repeated_nowhere():
    outcome = tidied({"/db.md": f"- Use `mysql://app:{PASSWORD}@db.test/shop`.\n- Wifi password: {PASSWORD}x\n"})
    (draft,) = outcome.drafts
    assert (
        outcome.files["/db.md"]
        == "- Use `mysql://app:[secret removed]@db.test/shop`.\n- Wifi password: [secret removed]\n"
    )
    assert "Rotate" in draft.reason and "redacted" in draft.reason
    assert not any(PASSWORD in text for text in (draft.title, draft.reason, *(quote.text for quote in draft.quotes)))


def test_a_journal_loses_its_secrets_too():
    assert PASSWORD not in tidied({"/logs/day.md": f"password: {PASSWORD}\n"}).files["/logs/day.md"]


def test_a_line_is_not_dated_by_the_day_that_it_lost_its_secret():
    outcome = tidied({"/db.md": f"{STAMP}- Yesterday we changed the password to {PASSWORD}x.\n"})
    assert "Yesterday" in outcome.files["/db.md"]


def test_placeholders_and_references_stay():
    assert not tidied({"/db.md": "- The password is in the vault.\n- Set `API_KEY=<your-key>` or `$API_KEY`.\n"}).drafts
