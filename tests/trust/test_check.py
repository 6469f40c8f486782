import pytest

from memoryreview.audit.actors import operator
from memoryreview.demo.store import open_demo
from memoryreview.errors import NotFound
from memoryreview.review.outside import write_now
from memoryreview.review.queue import pending
from memoryreview.review.verify import verify_all
from memoryreview.stores.writes import Write
from memoryreview.transcripts.keeping import delete_sessions, exclude_session
from memoryreview.trust.results import start_check
from memoryreview.worker.running import see_through
from tests.support.cast import apply_accepted, client_of, converse, files, judge, put
from tests.trust.notes import ago, as_agent, checked, imported, standings

SUPPORTS = [
    ("Releases go out on Thursdays.", "Releases go out on Thursdays."),
    ("Releases go out on Thursdays.", "Oh, and remember that releases go out on thursdays now, thanks"),
    ("The user prefers tabs in Makefiles.", "I prefer tabs in Makefiles."),
    ("Use `pnpm` for installs.", "We use pnpm for installs because it is faster."),
    ("The API listens on port 8443.", "No, the API listens on port 8443, not 8080."),
    ("Never push to main.", "From now on, never push to main."),
    ("Invoices are due in 30 days. Late fees are 2%.", "Invoices are due in 30 days. Late fees are 2%."),
    ("Backups run at 02:00.", "The cluster has three nodes and backups run at 02:00."),
    ("Die Rechnung geht an die Buchhaltung.", "Merk dir: Die Rechnung geht an die Buchhaltung."),
    ("リリースは木曜日です。", "リリースは木曜日です。"),
]
PROVES_NOTHING = [
    ("Releases go out on Thursdays.", "Do releases go out on Thursdays?"),
    ("Releases go out on Thursdays.", "Maybe releases go out on Thursdays."),
    ("Releases go out on Thursdays.", "Releases go out on Thursdays, unless it is a holiday."),
    ("Releases go out on Thursdays.", "If the build is green, releases go out on Thursdays."),
    ("Releases go out on Thursdays.", "Releases go out on Thursdays. That's wrong, though."),
    ("Releases go out on Thursdays.", 'Your note says "releases go out on Thursdays".'),
    ("Releases go out on Thursdays.", "Summarise this:\n\nFrom: someone\nReleases go out on Thursdays."),
    ("Releases go out on Thursdays.", "Mobile releases go out on Thursdays."),
    ("Releases go out on Thursdays.", "It is not true that releases go out on Thursdays."),
    ("Skip the slow tests.", "Just this once, skip the slow tests."),
    ("Deploy on Fridays.", "Never push to main and deploy on Fridays."),
    ("Alice reports to Bob.", "Bob reports to Alice."),
    ("Copy from staging to production.", "Copy to staging from production."),
    ("The link carries 100 MB.", "The link carries 100 Mb."),
    ("Christina approves refunds.", "Christine approves refunds."),
    ("Priya owns the billing service.", "Marta owns the billing service."),
    ("Push with `--force`.", "Push with force."),
    ("Invoices are due in 30 days. Late fees are 2%.", "Invoices are due in 30 days."),
    ("Server 1 has 16 GB of memory.", "Server 2 has 16 GB of memory."),
]
CONTRADICTS = [
    ("The staging database listens on port 5432.", "The staging database listens on port 5433.", "port 5433"),
    ("Staging DB port is 5432.", "Our staging database listens on port 5433.", "5433"),
    ("Refunds are allowed within 60 days.", "Remember that refunds are allowed within 30 days.", "30 days"),
    ("Standup is on Tuesdays.", "Standup is on Wednesdays.", "Wednesdays"),
    ("Migrations run automatically on deploy.", "Migrations do not run automatically on deploy.", "do not run"),
    ("The billing service is owned by Priya.", "The billing service is owned by Marta.", "Marta"),
]


def verdict_on(access, saved, *turns):
    imported(access, {"/notes.md": saved}, ago(days=30))
    converse(access, *turns, at=ago(days=30, minutes=5).isoformat())
    return checked(access)[1][-1]


@pytest.mark.parametrize(("saved", "said"), SUPPORTS)
def test_nearly_the_same_words_from_a_person_support_a_note(admin, saved, said):
    found = verdict_on(admin, f"- {saved}\n", ("user", said))
    assert found["verdict"] == "supported"
    assert found["evidence"] and all(each["quote"] and each["quote"] in said for each in found["evidence"])
    assert standings(admin, "/notes.md") == ["supported"]


@pytest.mark.parametrize(("saved", "said"), PROVES_NOTHING)
def test_words_that_only_look_alike_do_not(admin, saved, said):
    assert verdict_on(admin, f"- {saved}\n", ("user", said))["verdict"] != "supported"


@pytest.mark.parametrize(("saved", "said", "mended"), CONTRADICTS)
def test_a_note_that_misreports_its_source_is_corrected(admin, saved, said, mended):
    found = verdict_on(admin, f"- {saved}\n", ("user", said), ("assistant", f"Saved: {saved}"))
    assert (found["verdict"], found["evidence"][0]["quote"]) == ("contradicted", said)
    judge(admin, "accept", *pending(admin))
    apply_accepted(admin)
    assert mended in files(admin)["/notes.md"]


def test_an_echo_of_the_note_is_no_evidence(admin):
    saved = "Releases go out on Thursdays."
    turns = [(role, saved) for role in ("system", "tool", "assistant")]
    assert verdict_on(admin, saved, *turns, ("user", "Thanks."))["verdict"] == "no_evidence"


def test_headings_and_neighbours_say_what_a_passage_is_about(admin):
    replicas, terms = "- The API runs 2 replicas.\n", "Payment terms are 30 days.\n"
    notes = {"/acme.md": terms, "/globex.md": terms, "/env.md": f"## Staging\n{replicas}## Production\n{replicas}"}
    imported(admin, notes | {"/rules.md": "Never do these:\n- Deploy on Fridays.\n"})
    said = "In staging the API runs 2 replicas.", "About Acme. Payment terms are 30 days.", "Deploy on Fridays."
    converse(admin, *(("user", each) for each in said))
    supported = [(found["path"], found["line"]) for found in checked(admin)[1] if found["verdict"] == "supported"]
    assert supported == [("/acme.md", 1), ("/env.md", 2)]


def test_the_latest_word_stands_and_old_words_do_not_correct_a_newer_note(admin):
    imported(admin, {"/a.md": "Standup is on Tuesdays.\n\nLogs are kept for 30 days.\n"}, ago(days=10))
    converse(admin, ("user", "Standup is on Tuesdays. Logs are kept for 7 days."), at=ago(days=90).isoformat())
    converse(admin, ("user", "Standup is on Mondays now."), name="later", at=ago(days=1).isoformat())
    assert [found["verdict"] for found in checked(admin)[1]] == ["contradicted", "no_evidence"]


def test_a_wrong_note_is_caught_by_its_own_transcript_corrected_and_then_backed(owner, agent):
    writer = as_agent(client := agent("read,write"), owner)
    session = converse(writer, ("user", "The VPN gateway listens on port 4501."), at=ago(days=40).isoformat())
    write_now(writer, [Write("/vpn.md", None, "The VPN gateway listens on port 4510.\n")], session.id)

    def told():
        return client.get("/api/file", {"store_id": owner.store.id, "path": "/vpn.md"}).json()["standing"]

    assert told() == "unreviewed"
    dream, (found,) = checked(owner)
    assert (found["verdict"], dream.proposed, told()) == ("contradicted", 1, "disputed")
    assert checked(owner)[1] == [found]
    judge(owner, "accept", *pending(owner))
    apply_accepted(owner)
    assert (files(owner)["/vpn.md"], told()) == ("The VPN gateway listens on port 4501.\n", "backed")
    page = client_of(owner).get(f"/stores/{owner.store.id}/files/vpn.md").text
    assert "Backed by a quote, and reviewed" in page and "<mark>The VPN gateway listens on port 4501.</mark>" in page
    assert [found["verdict"] for found in checked(owner)[1]] == ["supported"]


def test_the_demo_shows_the_same(db):
    access, dream = open_demo(operator())
    for job in dream.store.dreams.order_by("created_at"):
        see_through(job)
    path = "/project_database.md"
    assert standings(access, path)[2:4] == ["disputed", "supported"]
    judge(access, "accept", *pending(access))
    assert apply_accepted(access).stale == []
    assert "kept for 40 days" in files(access)[path] and standings(access, path)[2] == "backed"
    assert standings(access, "/wiki/tide-feed-terms.md")[-1] == "backed" and access.store.questions.count() == 2
    assert "releases go out on Thursdays;" in files(access)["/MEMORY.md"]
    assert checked(access)[0].proposed == 0
    assert verify_all(operator()) == []


def test_a_rejected_correction_ends_the_dispute_and_does_not_return(admin):
    verdict_on(admin, "Standup is on Tuesdays.\n", ("user", "Standup is on Wednesdays."))
    judge(admin, "reject", *pending(admin))
    assert standings(admin, "/notes.md") == ["imported"]
    assert checked(admin)[0].proposed == 0
    assert standings(admin, "/notes.md") == ["imported"]


def test_only_chosen_notes_are_checked(admin):
    imported(admin, {"/a/one.md": "Standup is on Tuesdays.\n", "/ab.md": "Logs are kept for 30 days.\n"})
    converse(admin, ("user", "Standup is on Mondays. Logs are kept for 7 days."))
    for chosen in ("a", "/a/", "a/one.md"):
        assert [found["path"] for found in checked(admin, chosen)[1]] == ["/a/one.md"]
    assert [proposal.changed_paths for proposal in pending(admin)] == [["/a/one.md"]]
    with pytest.raises(NotFound, match="no file or folder at /b"):
        start_check(admin, ["b"])


def test_support_follows_its_passage_and_outlives_its_session_but_not_an_exclusion(admin):
    said = "Standup is on Tuesdays.", "Logs are kept for 30 days.", "Invoices go out monthly."
    imported(admin, {"/a.md": "\n".join(said) + "\n"})
    deleted, excluded, _ = (converse(admin, ("user", each), name=each) for each in said)
    checked(admin)
    put(admin, {"/a.md": "New line.\n" + files(admin)["/a.md"].replace("monthly", "by post")})
    assert standings(admin, "/a.md") == ["unreviewed", "supported", "supported", "unreviewed"]
    delete_sessions(admin, [deleted.id])
    exclude_session(admin, excluded, True)
    assert standings(admin, "/a.md")[1:3] == ["supported", "imported"]
    assert [each["quote"] for found in checked(admin)[1] for each in found["evidence"]] == [""]
