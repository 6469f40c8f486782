import pytest

from tests.dreams.local.tidying.tidied import tidied


def notes(one, other, titles=("Operations", "Gotchas")):
    return {f"/{title.lower()}.md": f"# {title}\n- {line}\n" for title, line in zip(titles, (one, other), strict=True)}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Database backups are kept for 14 days.", "Database backups are retained for 30 days."),
        ("Pull requests need two approvals.", "Pull requests need one approval."),
        ("Mila's piano lesson is on Tuesdays.", "Mila's piano lesson is on Thursdays."),
        ("The billing service is owned by Priya.", "The billing service is owned by Tomasz."),
        ("Our locksmith is Ivo Brandt.", "Our locksmith is Cleo Marsh."),
        ("The shuttle bus seats 14 riders.", "The shuttle bus fits 22 riders."),
        ("Use tabs for indentation.", "Use spaces for indentation."),
        ("Never deploy on Fridays.", "Deploying on Fridays is fine."),
        ("Agents can refund without a manager.", "Agents cannot refund without a manager."),
        ("Omas Geburtstag ist am 3. Mai.", "Omas Geburtstag ist am 13. Mai."),
        ("El plazo de devolución es de 30 días.", "El plazo de devolución es de 15 días."),
        ("Деплоить в пятницу можно.", "Деплоить в пятницу нельзя."),
        ("生产发布在每周二进行。", "生产发布在每周四进行。"),
        ("宿泊費の上限は12000円。", "宿泊費の上限は15000円。"),
    ],
)
def test_each_rival_keeps_one_side_and_quotes_both(one, other):
    files, survivors = notes(one, other), set()
    for answer in (0, 1):
        outcome = tidied(files, answer=answer)
        first, second = outcome.drafts
        assert first.question == second.question != ""
        assert {quote.text for quote in outcome.drafts[answer].quotes} == {f"- {one}", f"- {other}"}
        assert [kept.path for kept in outcome.drafts[answer].relies_on] == list(outcome.files)
        survivors.update(outcome.files)
    assert survivors == set(files)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The cache TTL is 60 minutes.", "The cache TTL is 1 hour."),
        ("Standup is at 2pm.", "Standup is at 14:00."),
        ("Ola's birthday is 12 March.", "Ola's birthday is March 12."),
        ("Room 3 has a projector.", "Room 4 has a projector."),
        ("No deploys on Fridays.", "No deploys on Mondays."),
        ("The library supports Python 3.11.", "The library supports Python 3.12."),
        ("The timeout was 30 seconds.", "The timeout is 60 seconds."),
        ("The page size is 20.", "The maximum page size is 100."),
        ("The raft holds 6 rowers.", "The raft needs 2 rowers."),
        ("The backup runs every 6 hours.", "The backup takes 20 minutes."),
        ("Copy data from live to the lab.", "Never copy data from the lab to live."),
        ("Never restart the cache, except in an outage.", "Restart the cache."),
        ("Staging: the API runs 2 replicas.", "Production: the API runs 6 replicas."),
        ("2026-03-01: the queue holds 80 jobs.", "2026-04-01: the queue holds 20 jobs."),
    ],
)
def test_statements_that_can_both_hold_raise_no_question(one, other):
    assert not tidied(notes(one, other)).drafts


@pytest.mark.parametrize(
    "titles",
    [("Atlas", "Borealis"), ("Acme Corp", "Limits"), ("Staging", "Limits"), ("Public API", "Admin API")],
)
def test_notes_about_different_things_each_have_their_own_value(titles):
    assert not tidied(notes("The rate limit is 60 requests.", "The rate limit is 600 requests.", titles)).drafts


@pytest.mark.parametrize(
    "note",
    [
        "## Admins\n- May delete projects.\n## Members\n- May not delete projects.\n",
        "- Yoga class is on Tuesday.\n- Yoga class is on Friday.\n",
        "| Queue | Limit |\n|---|---|\n| mail | 5 |\n| hooks | 7 |\n| mail | 9 |\n",
    ],
)
def test_sections_lists_and_tables_hold_alternatives(note):
    assert not tidied({"/notes.md": note}).drafts


def test_the_rest_of_the_line_stays_and_the_index_line_follows():
    files = {
        "/MEMORY.md": "- [Sessions](sessions.md) — session timeout is 30 minutes\n",
        "/sessions.md": "Sign-in uses cookies. The session timeout is 30 minutes; admins get a warning.\n",
        "/security.md": "- The session timeout is 8 hours.\n",
    }
    after = tidied(files).files
    assert after["/sessions.md"] == "Sign-in uses cookies. Admins get a warning.\n"
    assert after["/MEMORY.md"] == "- [Sessions](sessions.md) — session timeout is 8 hours\n"


def test_copies_of_one_side_stand_and_fall_together():
    files = notes("Audit logs are kept for 90 days.", "Audit logs are kept for one year.")
    files["/security.md"] = "- Audit logs are kept for 90 days.\n"
    assert sorted(len(tidied(files, answer=answer).files) for answer in (0, 1)) == [1, 2]


@pytest.mark.parametrize(
    ("titles", "is_asked"),
    [(("Heating", "Caretaker"), True), (("Atlas", "Borealis"), False), (("Cats", "Dogs"), False)],
)
def test_a_full_subject_is_one_thing_under_two_topics_but_not_under_two_names(titles, is_asked):
    files = notes("The water tank is kept at 55 degrees.", "The water tank is kept at 65 degrees.", titles)
    assert bool(tidied(files).drafts) == is_asked
