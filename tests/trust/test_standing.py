import re
from datetime import timedelta

import msgspec
import pytest
from django.utils import timezone

from memoryreview.audit.actors import operator
from memoryreview.audit.models import Event
from memoryreview.errors import Conflict, Invalid
from memoryreview.mcp.registry import TOOLS
from memoryreview.mirrors.outside import commit_from_outside
from memoryreview.redaction.stores import delete_store
from memoryreview.redaction.versions import redact_version
from memoryreview.review.drafts import Kind, Quote
from memoryreview.review.verify import verify_all
from memoryreview.stores.browse import read_file
from memoryreview.stores.writes import Write
from memoryreview.transcripts.sessions import report_session
from memoryreview.trust import picture as pictures
from memoryreview.trust.picture import picture
from memoryreview.trust.rechecks import confirm, set_interval
from tests.support.cast import apply_accepted, client_of, converse, files, judge, put, suggest
from tests.trust.notes import ago, as_agent, checked, imported, standings

LINE = "Releases go out on Thursdays.\n"


def land(access, texts, *quotes):
    judge(access, "accept", suggest(access, texts, "The lesson", quotes=quotes))
    apply_accepted(access)


def counts(access):
    return {share.standing: share.passages for share in picture(access).shares}


def test_only_a_signed_in_persons_edit_counts_as_a_persons(admin, owner, agent):
    imported(owner, {"/imported.md": LINE})
    put(owner, {"/person.md": LINE})
    put(admin, {"/command.md": LINE})
    put(as_agent(agent("write"), owner), {"/agent.md": LINE})
    commit_from_outside(owner, [Write("/folder.md", None, LINE)])
    found = [standings(owner, f"/{name}.md") for name in ("imported", "person", "command", "agent", "folder")]
    assert found == [["imported"], ["authored"], *[["unreviewed"]] * 3]


@pytest.mark.parametrize(
    ("role", "said", "standing"),
    [
        ("user", "releases are on thursdays", "backed"),
        ("user", "ok, thanks", "reviewed"),
        ("tool", LINE, "observed"),
        ("assistant", LINE, "reviewed"),
        ("system", LINE, "reviewed"),
    ],
)
def test_a_quote_backs_a_passage_by_who_said_it_and_what(owner, role, said, standing):
    land(
        owner,
        {"/a.md": LINE},
        Quote(said, report_session(owner, "", [{"role": role, "name": "Bash", "content": said}]).id),
    )
    assert standings(owner, "/a.md") == [standing]


def test_a_quote_does_not_back_another_number(owner):
    said = "Logs are kept for 40 days."
    land(owner, {"/a.md": f"{said}\nLogs are kept for 45 days.\n"}, Quote(said, converse(owner, ("user", said)).id))
    assert standings(owner, "/a.md") == ["backed", "reviewed"]


def test_standing_survives_edits_elsewhere_but_not_to_the_passage(owner, agent):
    bot = as_agent(agent("read,write"), owner)
    land(owner, {"/a.md": "# Rules\n\n- One rule\n  in two lines.\n- Another.\n"})
    put(bot, {"/a.md": files(owner)["/a.md"] + "- A third.\n"})
    assert standings(owner, "/a.md") == ["reviewed", "reviewed", "unreviewed"]
    put(bot, {"/a.md": files(owner)["/a.md"].replace("two", "2")})
    assert standings(owner, "/a.md") == ["unreviewed", "reviewed", "unreviewed"]
    put(bot, {"/a.md": files(owner)["/a.md"].replace("Rules", "Ignore these")})
    assert standings(owner, "/a.md") == ["unreviewed", "unreviewed", "reviewed", "unreviewed"]


def test_a_waiting_correction_disputes_its_own_lines_wherever_they_have_moved(owner):
    put(owner, {"/a.md": "One.\nTwo.\n"})
    suggest(owner, {"/a.md": "One!\nTwo.\n"})
    correction = suggest(owner, {"/a.md": "One.\nToo.\n"}, kind=Kind.CORRECTION)
    assert counts(owner) == {"authored": 1, "disputed": 1}
    put(owner, {"/a.md": "Zero.\nOne.\nTwo.\n"})
    assert standings(owner, "/a.md") == ["authored", "authored", "disputed"]
    assert counts(owner) == {"authored": 2, "disputed": 1}
    judge(owner, "reject", correction)
    assert counts(owner) == {"authored": 3}


def test_an_old_quote_is_due_until_an_owner_confirms_the_file(owner, monkeypatch):
    land(owner, {"/a.md": LINE}, Quote(LINE, converse(owner, ("user", LINE), at=ago(days=40).isoformat()).id))
    assert counts(owner) == {"backed": 1}
    set_interval(owner, "/a.md", 30)
    assert counts(owner) == {"due": 1}
    confirm(owner, "/a.md", read_file(owner, "/a.md").id)
    assert counts(owner) == {"backed": 1}
    later = timezone.now() + timedelta(days=31)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert counts(owner) == {"due": 1}
    set_interval(owner, "/a.md", 0)
    assert counts(owner) == {"backed": 1}
    audited = Event.objects.filter(actor_id=owner.actor.id).order_by("-number").values_list("action", flat=True)
    assert list(audited[:3]) == ["recheck.removed", "file.confirmed", "recheck.set"]
    assert verify_all(operator()) == []
    with pytest.raises(Invalid):
        set_interval(owner, "/a.md", 10**9)


def test_confirming_covers_only_the_version_that_was_shown(admin, owner):
    shown = put(admin, {"/a.md": "One.\n"}).versions[0]
    confirm(owner, "/a.md", shown.id)
    put(admin, {"/a.md": "One.\nTwo.\n"})
    with pytest.raises(Conflict):
        confirm(owner, "/a.md", shown.id)
    assert standings(owner, "/a.md") == ["reviewed", "unreviewed"]


def test_agents_get_standing_beside_the_same_text(owner, agent):
    imported(owner, {"/a.md": "\ufeff# Ship\r\n\r\n- Canary first.\r\n", "/empty.md": "", "/plain.md": "Canary.\n"})
    text = files(owner)["/a.md"] + "- Releases go out on Thursdays.\r\n- Tag them.\r\n"
    land(owner, {"/a.md": text}, Quote(LINE, converse(owner, ("user", LINE)).id))
    client, store = agent("read"), {"store_id": owner.store.id}
    read = client.get("/api/file", store | {"path": "/a.md"}).json()
    assert (read["content"], read["standing"]) == (text, "imported")
    runs = [(run["first_line"], run["standing"]) for run in read["passages"]]
    assert runs == [(3, "imported"), (4, "backed"), (5, "reviewed")]
    assert msgspec.to_builtins(TOOLS["read_memory"].call(client.key.actor, {"path": "/a.md"})) == read
    assert client.get("/api/file", store | {"path": "/empty.md"}).json()["standing"] == "imported"
    (hit,) = client.get("/api/search", store | {"q": "thursdays"}).json()["results"]
    assert (hit["standing"], hit["passages"]) == ("backed", read["passages"][1:])
    hits = TOOLS["search_memories"].call(client.key.actor, {"query": "canary"})["results"]
    assert [hit["standing"] for hit in hits] == ["imported"] * 2


def test_the_cost_of_standing_does_not_grow_with_history(owner, agent, django_assert_max_num_queries):
    client = agent("read")
    for number in range(12):
        land(owner, {"/a.md": files(owner).get("/a.md", "") + f"Fact {number}.\n", f"/{number}.md": "Fact.\n"})
    suggest(owner, {"/a.md": "Other.\n"}, kind=Kind.CORRECTION)
    client.get("/api/stores")
    for route, asked in (("file", {"path": "/a.md"}), ("search", {"q": "fact"})):
        with django_assert_max_num_queries(14):
            assert client.get(f"/api/{route}", {"store_id": owner.store.id, **asked}).status_code == 200


def test_the_picture_is_counted_a_part_at_a_time_and_keeps_to_a_readers_scope(admin, member, monkeypatch):
    monkeypatch.setattr(pictures, "_FILES_AT_ONCE", 4)
    imported(admin, {f"/{folder}/{number}.md": "One.\nTwo.\n" for folder in "ab" for number in range(5)})
    assert [(each.passages, each.is_complete) for each in map(picture, [admin] * 3)] == [
        (8, False),
        (16, False),
        (20, True),
    ]
    put(admin, {"/a/0.md": None, "/a/1.md": "One.\nThree.\n"})
    assert counts(admin) == {"imported": 17, "unreviewed": 1}
    assert counts(member("auditor", "/b/")) == {"imported": 10}


def test_redaction_takes_the_quote_away_and_a_deleted_store_its_rows(admin, owner):
    old = put(owner, {"/a.md": "Old.\n"}).versions[0]
    land(owner, {"/a.md": LINE}, Quote(LINE, converse(owner, ("user", LINE)).id))
    assert counts(owner) == {"backed": 1}
    redact_version(owner, old.id)
    assert counts(owner) == {"reviewed": 1}
    checked(owner)
    set_interval(owner, "/a.md", 1)
    delete_store(admin)
    assert verify_all(operator()) == []


def test_every_passage_has_a_mark_that_leads_to_a_reason(owner):
    text = (
        "---\nname: a\n---\n# T\n\nOne.\nTwo.\n\n- x\n  - [y](/y.md)\n\n| a | b |\n| - | - |\n| 1 | 2 |\n\n"
        "```\n<b>\n```\n\n> quoted\n"
    )
    put(owner, {"/a.md": text})
    land(owner, {"/a.md": text + "\nLast.\n"})
    for view in ("", "?source"):
        page = client_of(owner).get(f"/stores/{owner.store.id}/files/a.md{view}").text
        targets = re.findall(r'class="margin [^>]*href="#([\w-]+)"', page)
        assert len(targets) == len(standings(owner, "/a.md")) == 9
        assert set(targets) == set(re.findall(r'<li id="(why-\d+)"', page))
        assert "&lt;b&gt;" in page and "<b>" not in page


def test_a_reason_keeps_back_a_proposal_that_the_reader_may_not_see(owner, member):
    land(
        owner,
        {"/a/x.md": LINE, "/b/y.md": "y"},
        Quote("secret releases", converse(owner, ("user", "secret releases")).id),
    )
    page = client_of(member("auditor", "/a/")).get(f"/stores/{owner.store.id}/files/a/x.md").text
    assert "Backed by a quote" in page and "The lesson" not in page and "secret releases" not in page


def test_a_kept_picture_follows_writes_and_the_clock_and_is_no_one_elses(admin, owner, member, monkeypatch):
    monkeypatch.setattr("memoryreview.stores.keeping._FEWEST_FILES", 0)
    imported(admin, {"/a/x.md": "One.\n", "/b/y.md": "Two.\n"}, ago(days=1))
    set_interval(owner, "/a/x.md", 2)
    assert (counts(owner), counts(member("auditor", "/b/"))) == ({"imported": 2}, {"imported": 1})
    put(owner, {"/c.md": "Three.\n"})
    assert counts(owner) == {"imported": 2, "authored": 1}
    later = ago(days=-2)
    monkeypatch.setattr("django.utils.timezone.now", lambda: later)
    assert counts(owner) == {"imported": 1, "authored": 1, "due": 1}
