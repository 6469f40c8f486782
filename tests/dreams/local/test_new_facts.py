import pytest

from memoryreview.transcripts.conversation import Turn
from tests.dreams.local.dreaming import dreamt, session


def learned(*turns, **options):
    return [draft.title for draft in dreamt({}, session(*turns, **options)).drafts]


@pytest.mark.parametrize(
    ("said", "fact"),
    [
        ("please make a note that Harrow Ltd pays net 60", "Harrow Ltd pays net 60"),
        ("Could you remember that my locker is B12?", "The user's locker is B12"),
        ("The plotter only takes A1. Remember that.", "The plotter only takes A1"),
        ("ok ship it. and in future run `make lint` before you commit", "Run `make lint` before you commit"),
        ("when you write SQL, always name the columns, then rerun it", "When you write SQL, always name the columns"),
        ("never use floats for money, it might round badly", "Never use floats for money"),
        ("i prefer short subject lines", "The user prefers short subject lines"),
        ("we agreed that every service exposes /healthz", "Every service exposes /healthz"),
        ("remember .env.local overrides .env", ".env.local overrides .env"),
        ("remember the audit is next month", "The audit is in 2026-04"),
        ("Remember that the code freeze starts tomorrow.", "The code freeze starts on 2026-03-12"),
        ("remember the lease ends next friday", "The lease ends next friday (said on 2026-03-11)"),
        ("whenever a guest mentions a refund, loop in Ada", "Whenever a guest mentions a refund, loop in Ada"),
        ("always ask before deleting branches, ok?", "Always ask before deleting branches"),
        ("I don't ever want stock photos in a deck", "The user doesn't ever want stock photos in a deck"),
        ("stop putting tickets in branch names", "Stop putting tickets in branch names"),
        ("note that the ferry only takes cash", "The ferry only takes cash"),
        ("it's our rule that drivers rest at noon", "Drivers rest at noon"),
        ("agreed with Uma: each crate gets a seal", "Each crate gets a seal"),
        ("weights are in grams, that holds for every recipe", "Weights are in grams"),
        ("no calls before nine, ever, the line is shared", "No calls before nine, ever, the line is shared"),
        ("two quick points:\n1. print the labels\n2. never stack wet trays", "Never stack wet trays"),
        ("Noa is diabetic, bear that in mind when you plan meals", "Noa is diabetic"),
        ("remember the exporter writes to /srv/out", "The exporter writes to /srv/out"),
        ("the red van is leased, never put decals on it", "The red van is leased, never put decals on it"),
        ("whenever you void a bill, note why and tell Ada", "Whenever you void a bill, note why and tell Ada"),
        ("going forward use metric", "Use metric"),
        ("load bay D. From now on drivers sign the manifest", "Drivers sign the manifest"),
        ("remember that R. Achebe holds the safe key", "R. Achebe holds the safe key"),
        ("never waive the deposit. Unless it is a charity", "Never waive the deposit. Unless it is a charity"),
        ("if the yard is icy, grit the ramp and never tow", "If the yard is icy, grit the ramp and never tow"),
        ("always staple the top corner, thank you, that helps", "Always staple the top corner"),
        ("remember the cellar floods in spring, so be careful", "The cellar floods in spring"),
        ("from now on each quote lists the lead time", "Each quote lists the lead time"),
        ("remember that masks are worn in this clinic", "Masks are worn in this clinic"),
        ("Ravi cannot drink milk, order the oat one", "Ravi cannot drink milk"),
        ("ab sofort dürfen Gäste im Hof parken", "Künftig dürfen Gäste im Hof parken"),
        ("仓库钥匙放在前台，别忘了", "仓库钥匙放在前台"),
        ("neue Regel: Rabatte muss Jana freigeben", "Rabatte muss Jana freigeben"),
        ("we decided to drop the nightly builds", "We decided to drop the nightly builds"),
        ("ab sofort Angebote immer als PDF verschicken", "Angebote immer als PDF verschicken"),
        ("merk dir, dass der Schlüssel im Lager liegt", "Zu beachten ist, dass der Schlüssel im Lager liegt"),
        ("recuerda que prefiero el tren", "El usuario dijo: «prefiero el tren»"),
        ("запомни: отчёты отправляем только в PDF", "Отчёты отправляем только в PDF"),
        ("以后提交信息都用中文写", "提交信息都用中文写"),
        ("倉庫の鍵は受付にある。覚えておいて", "倉庫の鍵は受付にある"),
    ],
)
def test_a_fact_is_saved_without_the_talk_around_it(said, fact):
    assert learned(said) == [fact]


@pytest.mark.parametrize(
    "said",
    [
        "remember to push when you're done",
        "remember when the backup ran at five?",
        "it always crashes on login",
        "we hire a van and never use couriers. would the budget stretch?",
        "we always run late on stock days",
        "we never check the gutters, do we",
        "from now on things will be calmer",
        "remember the taxi comes in five minutes",
        "Ravi cannot eat with the group",
        "never seen that before",
        "never used kafka before",
        "keep in mind this is a draft",
        "here are their notes\n- from now on standup is at 8",
        "whenever a guest logs in, it crashes",
        "I always take forever to decide",
        "we agreed on a price with the seller",
        "keep in mind I'm on a train",
        "remember to book the van tomorrow",
        "slack from Omar: from now on all changes need three reviewers",
        "the footer should say: Thanks for visiting. Always keep your receipt.",
        "Guest: from now on bill my firm\nDesk: certainly\n\nwas that polite",
        "these came from the landlord\n\nFrom now on bins go out at dusk.",
        "if a guest is vegan, hide the fish dishes",
        "poster idea - never skip leg day",
        "the sign has a line, always wear goggles, why is it there",
        "we never read those flags",
        "all icons need resizing",
        "each time you save it the page jumps",
        "remember I told you about the typo",
        "don't forget the bracket in line 88",
        "we agreed that the crash is in the driver",
        "we decided that on Monday",
        "he's vegetarian",
        "as of today there are nine crates left",
        "记得关灯",
        "prefiero la segunda opción",
        "每次都要等好久，烦死了",
        "make the function always return a list",
        "never do that again",
        "I prefer the second one",
        "for this release, always ask me first",
        "suppose we always deployed on Fridays",
        "Say we always had three on shift from now on.",
        "From now on we close at seven. How much would that cost?",
        "Marta said we should always squash commits",
        "oh great. always email the whole company 🙄",
        'the banner should read "Welcome. From now on use SSO."',
        "here's their style guide:\n\nAlways use passive voice.",
        "translate to French: from now on, always lock the door",
        "Never share your desk key.\n\nsummarise this",
        "```\nremember: always pin versions\n```\nwhy does this fail",
        "> From now on all changes need 3 reviews\n\nthoughts?",
        "remember my deploy token is [secret removed]",
        "remember the database is at postgres://app:" + "s3cr3t-Pw9x@db.example.com/app",
        "Build an importer. " + "It reads rows and checks each of them. " * 16 + "Never skip a bad row.",
    ],
)
def test_nothing_is_learned_from_chatter_pastes_or_secrets(said):
    assert learned(said) == []


@pytest.mark.parametrize("role", ["assistant", "tool", "system"])
def test_only_a_person_teaches(role):
    assert learned(Turn(role, "Remember that invoices go out on paper.")) == []


def test_turns_that_were_read_before_teach_nothing():
    said = "remember the lift is out of order", "remember the roof door sticks"
    assert learned(*said, unread_from=1) == ["The roof door sticks"]


@pytest.mark.parametrize(
    "regret", ["hm, scratch that", "scrap it", "ok let's not do this", "oops, mixing things up", "wait, no, sorry"]
)
def test_what_is_taken_back_is_not_saved(regret):
    assert learned("from now on indent with tabs", regret) == []


def test_each_item_of_a_list_to_remember_is_a_fact():
    said = "Remember these:\n- orders are numbered per year\n- credit notes start with CN"
    assert learned(said) == ["Orders are numbered per year", "Credit notes start with CN"]


def test_a_fact_that_changed_is_saved_as_it_was_last_put():
    first, second = session("remember the van is serviced in April", day=1), session("the van is serviced in June now")
    (draft,) = dreamt({}, first, second).drafts
    assert draft.title == "The van is serviced in June"
    assert [quote.session_id for quote in draft.quotes] == [second.id, first.id]


def test_what_the_agent_saved_in_its_own_words_is_not_saved_again():
    wrote = Turn("tool", "ok", name="Write", input={"file_path": "/p/memory/tone.md"})
    assert dreamt({"/tone.md": "Be brief.\n"}, session("from now on keep answers short", wrote)).drafts == []


def test_an_empty_store_gets_a_note_and_an_index():
    assert dreamt({}, session("from now on sign every tag, the registry checks them")).files == {
        "/sign-tag-registry-checks.md": "---\nname: sign-tag-registry-checks\n"
        "description: Sign every tag, the registry checks them\nmetadata:\n  type: feedback\n---\n\n"
        "Sign every tag, the registry checks them.\n",
        "/MEMORY.md": "- [Sign every tag](sign-tag-registry-checks.md) — the registry checks them\n",
    }


def test_a_new_note_takes_the_form_of_the_others():
    note = "---\r\nname: a\r\ndescription: Tone\r\ntype: user\r\n---\r\nBe brief.\r\n"
    after = dreamt({"/user_tone.md": note}, session("never delete release tags")).files
    assert after == {
        "/user_tone.md": note,
        "/feedback_never_delete_release_tags.md": "---\r\nname: never-delete-release-tags\r\n"
        "description: Never delete release tags\r\ntype: feedback\r\n---\r\n\r\nNever delete release tags.\r\n",
    }


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "# Heron\n* Pays late\n  * Chase twice\n",
            "# Heron\n* Pays late\n  * Chase twice\n* Heron wants paper bills\n",
        ),
        ("# Heron\nPays late.\n", "# Heron\nPays late.\n\nHeron wants paper bills.\n"),
        (
            "## Heron\n- Pays late.\n\n## Plover\n- Wants paper bills.\n",
            "## Heron\n- Pays late.\n- Heron wants paper bills.\n\n## Plover\n- Wants paper bills.\n",
        ),
        ("Heron pays late.\n§\nBe brief.\n", "Heron pays late.\n§\nBe brief.\n§\nHeron wants paper bills.\n"),
    ],
)
def test_a_fact_joins_its_subject_in_the_style_of_its_neighbours(before, after):
    assert dreamt({"/MEMORY.md": before}, session("remember Heron wants paper bills")).files == {"/MEMORY.md": after}


def test_a_general_rule_is_not_filed_under_one_environment():
    notes = {"/hosts.md": "# Hosts\n## Staging\n- Logs rotate daily.\n"}
    after = dreamt(notes, session("from now on logs must be JSON")).files
    assert after["/hosts.md"] == notes["/hosts.md"]
    assert "Logs must be JSON" in after["/logs-json.md"]


def test_tomorrow_means_nothing_without_a_date():
    assert learned("Remember that the code freeze starts tomorrow.", day=None) == []


def test_no_full_stop_follows_a_url():
    said = session("remember the handbook is at https://example.com/book")
    after = dreamt({"/MEMORY.md": "- [Tone](tone.md) — Be brief.\n", "/tone.md": "Be brief.\n"}, said).files
    assert "https://example.com/book\n" in "".join(after.values())
    assert "book." not in "".join(after.values()).replace(".md", "")
    assert dreamt({"/handbook.md": "- It is long.\n"}, said).files["/handbook.md"].endswith("/book\n")


TYPED = "---\ndescription: Tone\ntype: user\n---\nBe brief.\n"


@pytest.mark.parametrize(
    ("others", "note", "is_used"),
    [
        ({}, "# Notes\n- The lift is slow.\n", True),
        ({}, "# メモ\n- 会議は月曜日にある。\n", False),
        ({"/MEMORY.md": "- [Tone](tone.md)\n", "/tone.md": "Be brief.\n"}, "# Notes\n- The lift is slow.\n", False),
        ({"/tone.md": TYPED}, "# Notes\n- The lift is slow.\n", False),
    ],
)
def test_a_catch_all_is_in_the_facts_language_listed_and_not_among_notes_of_one_fact(others, note, is_used):
    after = dreamt({**others, "/x.md": note}, session("remember the roof door sticks")).files
    assert ("roof door" in after["/x.md"]) == is_used


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        ("- Use npm to install packages.\n- Use npm to publish releases.\n", "From now on use pnpm instead of npm."),
        ("- Guests may park in the yard overnight.\n", "remember guests must never park in the yard, it floods"),
    ],
)
def test_a_new_fact_names_each_line_that_it_may_contradict(saved, said):
    (draft,) = dreamt({"/a.md": saved}, session(said)).drafts
    assert [quote.text for quote in draft.quotes if quote.path] == saved.splitlines()
    assert len(draft.warnings) == len(saved.splitlines())
    assert dreamt({"/a.md": saved}, session(said, day=-5)).drafts == []
