import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from memoryreview.accounts.keys import revoke_key, rotate_key
from memoryreview.accounts.models import Key
from memoryreview.audit.actors import operator
from memoryreview.audit.models import Event
from memoryreview.review.decide import decide
from memoryreview.review.models import Verdict
from memoryreview.stores.access import open_store
from memoryreview.stores.grants import guard
from memoryreview.text.content import sha256
from tests.support.cast import apply_accepted, files, judge, put, suggest

MESSAGES = [{"role": "user", "content": "Deploys go out on Thursdays."}]


@pytest.fixture
def call(admin):
    def send(client, route, method="post", **values):
        values = {"store_id": admin.store.id, **values}
        if method == "get":
            return client.get(f"/api/{route}", values)
        return client.post(f"/api/{route}", json.dumps(values), "application/json")

    return send


def change(path, before, after, **more):
    return {"path": path, "base_sha256": None if before is None else sha256(before), "content": after, **more}


def test_several_changes_commit_together_under_the_keys_name(admin, agent, call):
    put(admin, {"/a.md": "a", "/b.md": "b"})
    bot = agent("read,write", name="bot")
    session = call(bot, "sessions", messages=MESSAGES).json()["id"]
    changes = [change("/a.md", "a", "A", new_path="/moved.md"), change("/b.md", "b", None), change("/c.md", None, "c")]
    late = call(bot, "commits", changes=[*changes[:2], change("/c.md", "never", "c")])
    assert (late.status_code, files(admin)) == (404, {"/a.md": "a", "/b.md": "b"})
    assert call(bot, "commits", changes=changes, session_id=session).status_code == 201
    assert files(admin) == {"/moved.md": "A", "/c.md": "c"}
    head = admin.versions().get(path="/c.md")
    assert (head.actor_name, head.actor_key, head.session_id) == ("bot", bot.key.id, session)
    history = call(bot, "history", "get", path="/moved.md", limit=1).json()
    older = call(bot, "history", "get", path="/moved.md", after=history["next"], content=True).json()
    assert [(version["path"], version["content"]) for version in older["versions"]] == [("/a.md", "a")]


def test_leaving_content_out_is_an_error_and_not_a_deletion(admin, agent, call):
    put(admin, {"/a.md": "a"})
    answer = call(agent("write"), "commits", changes=[{"path": "/a.md", "base_sha256": sha256("a")}])
    assert (answer.json()["error"]["message"], files(admin)) == ("changes.0.content: Field required.", {"/a.md": "a"})


def test_a_proposal_from_report_to_the_reviewers_comment(admin, owner, agent, call):
    put(admin, {"/a.md": "Tuesdays\nother\n"})
    put(admin, {"/a.md": "Tuesdays\nmoved on\n"})
    bot = agent("propose")
    session = call(bot, "sessions", title="Release", messages=MESSAGES).json()["id"]
    body = {
        "title": "Day",
        "reason": "Said so.",
        "changes": [change("/a.md", "Tuesdays\nother\n", "Thursdays\nother\n")],
    }
    assert call(bot, "proposals", **body, evidence=[{"session_id": session, "quote": "Fridays"}]).status_code == 400
    made = call(bot, "proposals", **body, evidence=[{"session_id": session, "quote": "on Thursdays"}]).json()
    assert (made["state"], made["evidence"][0]["speaker"]) == ("pending", "person")
    decide(owner, made["id"], Verdict.ACCEPT, shown=None, comment="Thanks")
    apply_accepted(owner)
    shown = bot.get(f"/api/proposals/{made['id']}").json()
    assert (shown["state"], shown["comment"], files(admin)) == ("applied", "Thanks", {"/a.md": "Thursdays\nmoved on\n"})


def test_two_agents_each_removing_the_others_copy_leave_one(admin, owner, agent, call):
    put(admin, {"/a.md": "a\nfact\n", "/b.md": "b\nfact\n"})
    for here, there in ("ab", "ba"):
        removal = change(f"/{here}.md", f"{here}\nfact\n", f"{here}\n")
        kept = [{"path": f"/{there}.md", "quote": "fact"}]
        made = call(
            agent("propose", name=here), "proposals", title="Twice", reason="", changes=[removal], relies_on=kept
        )
        decide(owner, made.json()["id"], Verdict.ACCEPT, shown=None)
    apply_accepted(owner)
    assert files(admin) == {"/a.md": "a\n", "/b.md": "b\nfact\n"}


def test_each_report_is_a_new_session_unless_its_reporter_repeats_an_external_id(agent, call):
    bot, other, reader = agent("propose"), agent("write"), agent("transcripts")
    ids = [call(who, "sessions", messages=MESSAGES, **more).json()["id"] for who, more in (
        (bot, {}), (bot, {}), (other, {"external_id": "1"}), (bot, {"external_id": "1"}), (bot, {"external_id": "1"})
    )]  # fmt: skip
    assert (len(set(ids)), ids[3]) == (4, ids[4])
    assert call(bot, f"sessions/{ids[4]}/messages", messages=MESSAGES).json()["message_count"] == 2
    assert call(other, f"sessions/{ids[4]}/messages", messages=MESSAGES).status_code == 404
    assert reader.get(f"/api/sessions/{ids[4]}").json()["messages"] == MESSAGES * 2
    assert bot.get(f"/api/sessions/{ids[4]}").status_code == 403


def test_quoting_cannot_be_used_to_probe_what_the_key_may_not_read(admin, agent, call):
    put(admin, {"/hr/pay.md": "salary"})
    session = call(agent("write"), "sessions", messages=MESSAGES).json()["id"]
    body = {"title": "t", "reason": "", "changes": [change("/team/a.md", None, "a")]}
    bot = agent("propose", "/team/")
    for source, present in (({"session_id": session}, "Thursdays"), ({"path": "/hr/pay.md"}, "salary")):
        answers = [call(bot, "proposals", **body, evidence=[{**source, "quote": quote}]) for quote in (present, "no")]
        assert answers[0].status_code == answers[1].status_code >= 400


def test_a_write_outside_the_keys_rights_is_refused_or_sent_for_review(admin, agent, call):
    bot, changes = agent("propose"), [change("/a.md", None, "a")]
    refused = call(bot, "commits", changes=changes)
    assert (refused.status_code, "POST /api/proposals" in refused.json()["error"]["message"]) == (403, True)
    assert call(bot, "commits", changes=changes, or_propose=True).json()["state"] == "pending"
    assert files(admin) == {}


def test_protected_and_reserved_paths(admin, owner, agent, call):
    put(admin, {"/policy/a.md": "a", "/free.md": "f"})
    scribe, other, root = agent("read,write", name="scribe"), agent("read,write"), agent("", is_admin=True)
    guard(admin, "policy/", None)
    guard(admin, "/log", scribe.key.agent)

    def statuses(*changes):
        return [call(who, "commits", changes=changes).status_code for who in (other, root, scribe)]

    assert statuses(change("/policy/a.md", "a", "x")) == [403] * 3
    assert statuses(change("/policy/a.md", "a", "a", new_path="/out.md")) == [403] * 3
    assert statuses(change("/free.md", "f", "f", new_path="/policy/in.md")) == [403] * 3
    guard(admin, "/later/deep/", None)
    assert statuses(change("/later", None, "in the way")) == [403] * 3
    assert statuses(change("/log/day.md", None, "x")) == [403, 403, 201]
    assert call(other, "commits", changes=[change("/policy.md", None, "")]).status_code == 201
    owner = open_store(owner.actor, admin.store.id)
    judge(owner, "accept", suggest(owner, {"/policy/a.md": "reviewed"}))
    apply_accepted(owner)
    assert files(admin)["/policy/a.md"] == "reviewed"


def test_a_file_moved_into_scope_brings_no_history_from_outside(admin, agent, call):
    put(admin, {"/hr/secret-name.md": "private"})
    call(agent("write"), "commits", changes=[change("/hr/secret-name.md", "private", "public", new_path="/team/a.md")])
    bot = agent("read", "/team/")
    for route, values in (("history", {"path": "/team/a.md", "content": True}), ("files", {}), ("search", {"q": "p"})):
        assert not {"secret", "private"} & set(call(bot, route, "get", **values).text.replace("-", '"').split('"'))
    assert call(bot, "history", "get", path="/hr/secret-name.md").status_code == 404


def test_a_key_works_in_either_header_until_it_expires_or_is_revoked(agent):
    bot = agent("read")

    def status(secret):
        return Client().get("/api/stores", headers={"Authorization": f"bearer {secret}"}).status_code

    assert (status(bot.secret), bot.get("/api/stores").status_code, status("mrk_guess")) == (200, 200, 401)
    assert bot.secret not in str(list(Key.objects.values()))
    assert Key.objects.get().last_used_at is not None
    new_key, new_secret = rotate_key(operator(), bot.key)
    assert (status(bot.secret), status(new_secret)) == (401, 200)
    Key.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert status(new_secret) == 401
    revoke_key(operator(), new_key)
    assert Event.objects.filter(action="key.revoked").count() == 2


def test_refusals_are_audited_without_flooding_the_log(admin, agent, call):
    bot = agent("read")
    for number in range(150):
        call(bot, "commits", changes=[change(f"/private-{number}.md", None, "")])
    events = [json.loads(event.details) for event in Event.objects.filter(action="request.refused").order_by("id")]
    assert events == [
        {"attempt": "POST /api/commits", "count": count, "store": admin.store.id} for count in (1, 10, 100)
    ]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 400, "not valid JSON"),
        (b"\xff", 400, "not valid JSON"),
        (b"[" * 1_000_000, 400, "nested more than 64"),
        (b'{"a": ' * 65 + b"1" + b"}" * 65, 400, "nested more than 64"),
        (b'{"title": "' + b"[" * 100 + b'"}', 400, "Field required"),
        (b" " * (32 * 2**20 + 1), 413, "at most 32 MB"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_body_gets_a_clear_refusal(agent, body, status, cause):
    answer = agent("propose").post("/api/sessions", body, "application/json")
    assert (answer.status_code, cause in answer.json()["error"]["message"]) == (status, True)


@pytest.mark.parametrize("odd", ["\0", "\ud800", "' OR 1=1 --", "%", ""], ids=ascii)
def test_odd_text_in_any_field_is_not_a_server_error(admin, agent, call, odd):
    put(admin, {"/a.md": "a"})
    bot = agent("", is_admin=True)
    good = change("/a.md", "a", "b")
    bodies = {
        "commits": {"changes": [good], "reason": "", "session_id": None},
        "proposals": {"changes": [good], "reason": "", "title": "t"},
        "sessions": {"messages": MESSAGES, "title": "t", "external_id": None},
    }
    for route, body in bodies.items():
        for field in ("store_id", *body):
            assert call(bot, route, **{**body, field: odd}).status_code < 500
        for field in ("path", "base_sha256", "content", "new_path"):
            assert call(bot, route, **{**body, "changes": [{**good, field: odd}]}).status_code < 500
    for field in ("quote", "session_id", "path"):
        evidence = [{"quote": "a", field: odd}]
        assert call(bot, "proposals", title="t", reason="", changes=[good], evidence=evidence).status_code < 500


def test_query_counts(admin, agent, call, django_assert_max_num_queries):
    put(admin, {f"/{number}.md": "some words" for number in range(30)})
    bot = agent("read,write")
    bot.get("/api/stores")
    for route, values, count in (("file", {"path": "/1.md"}, 6), ("files", {}, 5), ("search", {"q": "word"}, 7)):
        with django_assert_max_num_queries(count):
            assert call(bot, route, "get", **values).status_code == 200
    with django_assert_max_num_queries(15):
        call(bot, "commits", changes=[change(f"/{number}.md", "some words", "x") for number in range(30)])


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("commits", {"changes": [change("/a.md", None, "a", newpath="/b.md")]}, "newpath"),
        ("sessions", {"messages": [{**MESSAGES[0], "timestamp": "soon"}]}, "timestamp"),
        ("sessions", {"messages": MESSAGES * 10_001}, "10,000 messages"),
    ],
)
def test_a_mistake_in_a_request_is_named_and_not_passed_over(agent, call, route, body, cause):
    assert cause in call(agent("write"), route, **body).json()["error"]["message"]
