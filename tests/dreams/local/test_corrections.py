import pytest

from memoryreview.transcripts.conversation import Turn
from tests.dreams.local.dreaming import dreamt, session

NOTES = {
    "/ops.md": """# Operations
- The nightly backup starts at 01:30.
- Hotfixes need two approvals.
- Images are built with Docker and pushed to Harbor.
- Contractors can access the VPN.
- Imogen Farrow owns the billing service.
- Start the worker with `npm run worker`.
- The desk is staffed from 9:00 to 17:00.
- Dara is allergic to walnuts.
- The vet is Oakhill Clinic.
- Coverage must stay above 80%.
- Use plain words and short sentences.
## Staging
- The cache holds 2 GB.
## Production
- The cache holds 16 GB.
""",
    "/plans.md": "| Plan | Seats | Owner |\n|---|---|---|\n| Solo | 1 | Ana |\n| Studio | 10 | Ana |\n",
    "/de.md": "Das Teammeeting ist montags um 10 Uhr.\n",
    "/es.md": "Los envíos salen con Correos.\n",
    "/ru.md": "Релизы выходят по вторникам.\n",
    "/zh.md": "消息队列使用 RabbitMQ。\n",
    "/ja.md": "経費の締め日は毎月25日。\n",
}


def changed_lines(*sessions, **options):
    after = dreamt(NOTES, *sessions, **options).files
    return [line for path, text in after.items() for line in text.splitlines() if line not in NOTES.get(path, "")]


@pytest.mark.parametrize(
    ("said", "line"),
    [
        ("heads up, the nightly backup was moved to 03:00", "- The nightly backup starts at 03:00."),
        ("Correction: hotfixes only need one approval.", "- Hotfixes need one approval."),
        ("we push images to ECR now instead of Harbor", "- Images are built with Docker and pushed to ECR."),
        ("contractors can no longer access the VPN", "- Contractors can no longer access the VPN."),
        ("we switched from npm to pnpm a while ago", "- Start the worker with `pnpm run worker`."),
        ("we lowered the coverage bar to 70%", "- Coverage must stay above 70%."),
        ("prod cache is 32 GB now", "- The cache holds 32 GB."),
        ("Studio has 15 seats now, not 10", "| Studio | 15 | Ana |"),
        ("the Solo owner is Bea now", "| Solo | 1 | Bea |"),
        ("das teammeeting ist jetzt donnerstags um 11 uhr", "Das Teammeeting ist donnerstags um 11 Uhr."),
        ("ya no usamos Correos, los envíos salen con SEUR", "Los envíos salen con SEUR."),
        ("релизы теперь по четвергам", "Релизы выходят по четвергам."),
        ("消息队列已经换成 Kafka 了", "消息队列使用 Kafka。"),
        ("経費の締め日は20日に変更になりました", "経費の締め日は毎月20日。"),
    ],
)
def test_only_the_words_that_are_wrong_change(said, line):
    assert changed_lines(session(said)) == [line]


@pytest.mark.parametrize(
    ("agent", "said", "line"),
    [
        ("The nightly backup starts at 01:30.", "nope, it's 02:15 now", "- The nightly backup starts at 02:15."),
        (
            "Imogen Farrow owns billing.",
            "Tobias Wren owns the billing service now",
            "- Tobias Wren owns the billing service.",
        ),
    ],
)
def test_an_answer_is_read_against_what_the_agent_just_said(agent, said, line):
    assert changed_lines(session(Turn("assistant", agent), said)) == [line]


@pytest.mark.parametrize(
    "said",
    [
        "the weekly backup starts at 05:00 now",
        "the nightly backup failed at 02:00 actually",
        "the cache holds 4 GB now",
        "the desk now closes at 19:00",
        "no, the vet is closed",
        "I want detail, not plain stuff",
        "coverage is at 83% now",
        "coverage is 83% now",
        "the nightly backup was at 02:00 yesterday",
        "start the nightly backup at 04:00 tonight",
        "the nightly backup starts at 04:00 now?",
        "the nightly backup starts at 04:00 now, I think",
        "Ana says hotfixes need three approvals now",
        "no, start the worker with -v",
        "if hotfixes need three approvals now, we are stuck",
        "no, the nightly backup hasn't been moved to 04:00",
        "hotfixes need three approvals now, right",
        "patch the stub so hotfixes need three approvals instead",
        "I lowered the coverage to 10% on my branch",
        "the agency's images are pushed to ECR, not Harbor",
        "締め日は20日に変わったの？",
    ],
)
def test_nothing_changes_for_another_subject_an_event_or_a_doubt(said):
    assert changed_lines(session(said)) == []


def test_a_bare_now_does_not_dispute_what_the_agent_said():
    assert changed_lines(session(Turn("assistant", "The nightly backup starts at 01:30."), "it's 01:10 now")) == []


def test_a_second_allergy_does_not_replace_the_first():
    after = dreamt(NOTES, session("actually Dara is allergic to Brazil nuts")).files["/ops.md"]
    assert "walnuts" in after and "Brazil nuts" in after


def test_an_older_session_does_not_overrule_a_newer_line():
    assert changed_lines(session("remember that hotfixes need three approvals now", day=-5)) == []


@pytest.mark.parametrize(
    ("later", "lines"),
    [
        ("checked with Ana, it's still two approvals", []),
        ("the wiki still shows two approvals", ["- Hotfixes need four approvals."]),
    ],
)
def test_a_correction_falls_when_the_old_value_holds_after_all(later, lines):
    assert changed_lines(session("hotfixes need four approvals now", later)) == lines


def test_an_unknown_order_is_said():
    (known,) = dreamt(NOTES, session("hotfixes need three approvals now")).drafts
    (unknown,) = dreamt(NOTES, session("hotfixes need three approvals now"), written=None).drafts
    assert known.warnings == ()
    assert "not known whether" in unknown.warnings[0]


@pytest.mark.parametrize(("last", "lines"), [("four", ["- Hotfixes need four approvals."]), ("two", [])])
def test_the_latest_word_wins_in_whatever_order_sessions_come(last, lines):
    sessions = (
        session(f"hotfixes need {last} approvals now", day=9),
        session("hotfixes need three approvals now", day=2),
    )
    assert changed_lines(*sessions) == lines


def test_the_description_and_the_index_hook_follow():
    def store(host):
        return {
            "/MEMORY.md": f"- [CI](ci.md) — builds run on {host}\r\n",
            "/ci.md": f"---\r\ndescription: Builds run on {host}\r\n---\r\nBuilds run on {host}. They take an hour.",
        }

    assert dreamt(store("Jenkins"), session("builds run on Buildkite now")).files == store("Buildkite")


def test_two_corrections_to_one_paragraph_are_one_draft():
    outcome = dreamt(
        {"/a.md": "The lease ends in March. Parking costs $40.\n"},
        session("the lease ends in june now", "parking costs $55 now"),
    )
    assert len(outcome.drafts) == 1
    assert outcome.files == {"/a.md": "The lease ends in June. Parking costs $55.\n"}


def test_two_corrections_that_reach_one_description_both_land():
    def store(day, price):
        summary = f"---\ndescription: Bins go out on {day}, parking costs {price}\n---\n"
        return {"/a.md": f"{summary}- Bins go out on {day}.\n- Parking costs {price}.\n"}

    said = session("bins go out on friday now", "parking costs $55 now")
    assert dreamt(store("Monday", "$40"), said).files == store("Friday", "$55")


def test_one_shared_word_does_not_make_a_new_rule_a_correction():
    assert dreamt(NOTES, session("from now on use tabs")).files["/ops.md"] == NOTES["/ops.md"]


@pytest.mark.parametrize(
    "said",
    [
        "Use pnpm to install packages now, not npm.",
        "We use pnpm now, not npm.",
        "No, use pnpm, not npm.",
        "From now on use pnpm instead of npm.",
        "npm is gone, use pnpm",
        "we use pnpm instead of npm for packages now",
        "We no longer install with npm. It's pnpm now.",
        "from now on use pnpm to install packages",
    ],
)
def test_the_old_value_gives_way_however_the_switch_is_put(said):
    after = dreamt({"/a.md": "- Use npm to install packages.\n"}, session(said)).files
    assert after == {"/a.md": "- Use pnpm to install packages.\n"}


@pytest.mark.parametrize(
    "said",
    [
        "the bug is in webpack, not npm",
        "use yarn instead of npm",
        "at my old job we used yarn, not npm",
        "for the docs site, it's yarn now, not npm",
        "next week we use yarn, not npm",
        "npm is slow now, not broken",
        "we dropped npm, it's awful",
        "the post is about how they moved from npm to yarn",
    ],
)
def test_naming_the_old_value_in_passing_changes_nothing(said):
    assert dreamt({"/a.md": "- Use npm to install packages.\n"}, session(said)).drafts == []


@pytest.mark.parametrize(
    ("saved", "said", "line"),
    [
        ("Retries are capped at 3.", "retries arent capped at 3 any more, its 5", "Retries are capped at 5."),
        ("Sam takes oat milk.", "sam's switched to soy milk", "Sam takes soy milk."),
        ("Mira's piano lesson is every Tuesday.", "piano moved to fridays", "Mira's piano lesson is every Friday."),
        ("Lotte owns billing.", "Marco took over billing from Lotte", "Marco owns billing."),
        ("The wifi is called Attic5.", "remember the wifi is called Cellar6", "The wifi is called Cellar6."),
        ("Задачи ведём в Trello.", "мы переехали с Trello на YouTrack", "Задачи ведём в YouTrack."),
        ("請求書の担当は佐藤さん。", "請求書の担当は今は鈴木さんです", "請求書の担当は鈴木さん。"),
        ("Build with `rake site`.", "we build with `task site` now, not rake", "Build with `task site`."),
        ("Serve with `npm serve`.", "it's `npm preview` now, not `npm serve`", "Serve with `npm preview`."),
        ("Rui is the fire warden.", "Rui isn't the fire warden any more, Bea is", "Bea is the fire warden."),
        (
            "The shared drive is `Atlas`.",
            "it's `Borealis` now, we renamed the shared drive",
            "The shared drive is `Borealis`.",
        ),
        (
            "Mail is sent with Postmark.",
            "we don't use postmark, switched to Mailgun in may",
            "Mail is sent with Mailgun.",
        ),
        ("The rota goes to Ilse every Monday.", "the rota goes to Omar now", "The rota goes to Omar every Monday."),
        ("Plumber: Jo Ek, jo@ek.example", "Jo's email is now jo@pipes.example", "Plumber: Jo Ek, jo@pipes.example"),
        ("Gran's birthday is 2 June.", "no, gran's birthday is the 3rd of June", "Gran's birthday is 3rd June."),
        ("每周一盘点。\n每周六打扫。", "盘点时间改了，现在是每周三盘点，不是周一", "每周三盘点。\n每周六打扫。"),
        ("采购由赵磊负责。", "采购现在由孙悦负责", "采购由孙悦负责。"),
        (
            "|Job|Host|Size|\n|-|-|-|\n|mail|mx-2|4|",
            "mail moved to smtp-7",
            "|Job|Host|Size|\n|-|-|-|\n|mail|smtp-7|4|",
        ),
        ("The locker costs $5 per week.", "the locker costs $18 per month now", "The locker costs $5 per week."),
        ("Bread: dark rye.", "get a bagel, not dark rye, my tooth aches", "Bread: dark rye."),
        ("The server uses port 8443.", "the server no longer uses port 8000", "The server uses port 8443."),
        ("Vouchers expire after 12 months.", "vouchers dont expire anymore", "Vouchers don't expire anymore."),
        ("Jobs are retried 5 times.", "that job was retried 12 times now", "Jobs are retried 5 times."),
        ("The disk alert fires at 85%.", "disk is at 91% now", "The disk alert fires at 85%."),
        ("Search has 4 replicas.", "checkout runs 8 replicas now, not 4", "Search has 4 replicas."),
        ("We hash with bcrypt.", "for the benchmark hash with md5 instead of bcrypt", "We hash with bcrypt."),
        ("The trial lasts 14 days.", "their trial lasts 30 days now", "The trial lasts 14 days."),
        ("Refunds over $100 need approval.", "refund her $140 now", "Refunds over $100 need approval."),
    ],
)
def test_a_line_after_what_was_said(saved, said, line):
    assert dreamt({"/a.md": saved}, session(said)).files == {"/a.md": line}


def test_a_name_does_not_take_the_place_of_an_amount():
    asked = Turn("assistant", "Who approves refunds over $200? Priya?")
    outcome = dreamt({"/a.md": "- Priya approves refunds over $200.\n"}, session(asked, "no that's Marta"))
    assert "$200" in outcome.files["/a.md"]


def corrected(saved, *said):
    return dreamt({"/notes.md": f"{saved}\n"}, session(*said)).files["/notes.md"].strip()


@pytest.mark.parametrize(
    ("saved", "said", "line"),
    [
        ("The printer is Holt & Daughters.", "the printer is Inkwell now", "The printer is Inkwell."),
        ("The notary is Eva von der Heide.", "the notary is Tom Reyes now", "The notary is Tom Reyes."),
        ("The depot is in Graz, Austria.", "the depot is in Brno now", "The depot is in Brno."),
        ("The tablet is a Pixel.", "the tablet is an Onyx now", "The tablet is an Onyx."),
        ("A permit lasts 60 days (two months).", "a permit lasts 90 days now", "A permit lasts 90 days."),
        ("Entry is $9 ($5 for pupils).", "entry is $11 now, not $9", "Entry is $11 ($5 for pupils)."),
        ("The call-out is $70.", "the call-out went up to $85, amend the quote", "The call-out is $85."),
    ],
)
def test_no_part_of_the_old_value_stays_behind(saved, said, line):
    assert corrected(saved, said) == line


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        ("The retainer is $800.", "the retainer went up by $75"),
        ("The retainer is $800.", "the retainer went up by $75 to $875"),
        ("The warm-up is 20 minutes.", "the warm-up is 5 minutes shorter now"),
        ("Der Beitrag beträgt 60 Euro.", "der Beitrag wurde um 5 Euro erhöht"),
        ("La cuota es de 60 euros.", "la cuota ha subido 5 euros"),
        ("Абонемент стоит 600 рублей.", "абонемент подняли на 70 рублей"),
        ("会费是600元。", "会费现在涨了70元"),
        ("Dock 1 takes 12 pallets.", "dock 2 takes 18 pallets now"),
        ("The 2024 target is 300 members.", "the 2025 target is 450 members now"),
        ("The kiosk sells Fanta.", "the kiosk sells Sprite now"),
    ],
)
def test_a_difference_a_sibling_or_an_addition_is_not_the_new_value(saved, said):
    assert corrected(saved, said) == saved


def test_of_two_lines_that_the_agent_gave_the_one_that_the_person_names_changes():
    saved = "- A beginner class lasts 50 minutes.\n- A masters class lasts 50 minutes."
    agent = Turn("assistant", "Beginner is 50 minutes, then masters.")
    assert corrected(saved, agent, "that's outdated, beginner is 40 minutes") == saved.replace("50", "40", 1)
