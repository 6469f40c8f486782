"""The real SDK against a second instance of our own server, behind a proxy that adds sessions and faults."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import anthropic
import httpx
import pytest
from django.urls import reverse

from memoryreview.errors import Forbidden, Invalid, NotFound, Refusal, TooMany
from memoryreview.mirrors.hosted.pacing import Budget, Pacer
from memoryreview.mirrors.hosted.syncing import link_hosted, sync_hosted
from memoryreview.mirrors.reconcile import Synced
from memoryreview.redaction.versions import redact_version
from memoryreview.review.queue import pending
from tests.redaction.holding import MARKER, redact, tables_holding
from tests.support.cast import apply_accepted, client_of, files, judge, put, suggest

LOST = "lost"
NOTE = "# Note\n\none\n\ntwo\n\nthree\n"


class Host(ThreadingHTTPServer):
    """`fault` sees each request, and may give a status to answer with instead, or LOST to drop the real answer."""

    def __init__(self, url, key):
        super().__init__(("127.0.0.1", 0), _Proxy)
        self.upstream = httpx.Client(base_url=url, timeout=60, trust_env=False)
        self.requests, self.sessions, self.fault, self.retry = [], None, lambda *_: None, {"retry-after-ms": "1"}
        self.api = anthropic.Anthropic(api_key=key, base_url=url, open_telemetry=False).beta.memory_stores
        self.id = self.api.create(name="hosted").id

    def memories(self):
        return {memory.path: memory for memory in self.api.memories.list(self.id, view="full")}

    def files(self):
        return {path: memory.content for path, memory in self.memories().items()}

    def put(self, texts):
        memories = self.memories()
        for path, text in texts.items():
            if path not in memories:
                self.api.memories.create(self.id, path=path, content=text)
            elif text is None:
                self.api.memories.delete(memories[path].id, memory_store_id=self.id)
            else:
                self.api.memories.update(memories[path].id, memory_store_id=self.id, content=text)

    def happen(self, session_id, kind, text=None, **fields):
        events = self.sessions.setdefault(session_id, [])
        content = {"content": [{"type": "text", "text": text}]} if text else {}
        at = f"2026-01-01T10:00:{len(events):02}Z"
        events.append({"id": f"sevt_{len(events)}", "type": kind, "processed_at": at, **content, **fields})

    def session_page(self, path, query):
        if path == "/v1/sessions":
            assert query["memory_store_id"] == self.id
            rows = [
                {"id": id, "status": "idle", "updated_at": e[-1]["processed_at"]} for id, e in self.sessions.items()
            ]
        else:
            rows = [
                e for e in self.sessions[path.split("/")[3]] if e["processed_at"] >= query.get("created_at[gte]", "")
            ]
        at = int(query.get("page", 0))
        return {"data": rows[at : at + 2], "next_page": str(at + 2) if rows[at + 2 :] else None}


class _Proxy(BaseHTTPRequestHandler):
    def do_GET(self):
        host, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path, _, query = self.path.partition("?")
        host.requests.append((self.command, path, query := dict(parse_qsl(query))))
        if isinstance(fault := host.fault(self.command, body.decode()), int):
            return self.answer(fault, {"type": "error", "error": {"message": "Not\nnow"}}, host.retry)
        if path.startswith("/v1/sessions") and host.sessions is not None:
            return self.answer(200, host.session_page(path, query), {})
        real = host.upstream.request(self.command, self.path, content=body, headers=dict(self.headers))
        return None if fault == LOST else self.answer(real.status_code, real.json(), {})

    do_POST = do_DELETE = do_GET

    def answer(self, status, body, headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def upstream(shared_installation):
    key = shared_installation.add_key("mirror", "--admin")
    return shared_installation.serve().url, key


@pytest.fixture
def host(upstream, settings, monkeypatch):
    monkeypatch.setattr("memoryreview.mirrors.hosted.client.PACER", Pacer())
    with Host(*upstream) as server, server.upstream:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL = upstream[1], f"http://127.0.0.1:{server.server_port}"
        yield server
        server.shutdown()


@pytest.fixture
def link(admin, host):
    host.put({"/a.md": NOTE, "/b.md": "b\n", "/c.md": "c\n"})
    sync_hosted(link := link_hosted(admin, host.id))
    host.requests.clear()
    return link


def hosted_texts(access):
    return list(access.store.hosted_versions.order_by("created_at").values_list("content", flat=True))


def test_linking_takes_an_admin_a_key_and_a_store_that_exists(admin, owner, host, settings):
    with pytest.raises(Forbidden):
        link_hosted(owner, host.id)
    with pytest.raises(Invalid, match="looks like"):
        link_hosted(admin, "my store")
    assert host.requests == []
    with pytest.raises(NotFound, match="404"):
        link_hosted(admin, "memstore_missing")
    for key, why in [("wrong", "does not accept the key"), ("", "Set ANTHROPIC_API_KEY")]:
        settings.ANTHROPIC_API_KEY = key
        with pytest.raises(Refusal, match=why):
            link_hosted(admin, host.id)
    assert not admin.store.links.exists()


def test_a_first_pull_reads_whole_pages_and_a_quiet_round_reads_no_text(admin, host):
    host.put(texts := {f"/notes/{n}.md": f"é {n}\r\n" for n in range(45)} | {"/empty.md": ""})
    link = link_hosted(admin, host.id)
    assert sync_hosted(link).pulled == sorted(texts)
    assert files(admin) == texts
    assert sorted(hosted_texts(admin)) == sorted(texts.values())
    assert len(host.requests) == 10
    host.requests.clear()
    assert sync_hosted(link) == Synced()
    assert [query.get("view") for *_, query in host.requests] == ["basic", "basic", None]
    assert (link.error, admin.store.sessions.count()) == ("", 0)


def test_versions_come_with_their_actors_and_show_as_diffs(admin, owner, host, link):
    host.put({"/b.md": "second\n"})
    host.put({"/b.md": "third\n", "/c.md": None})
    assert sync_hosted(link).pulled == ["/b.md", "/c.md"]
    remote = list(host.api.memory_versions.list(host.id))
    kept = admin.store.hosted_versions.order_by("-created_at")
    assert list(kept.values_list("remote_id", "operation", "actor_type", "actor_id")) == [
        (version.id, version.operation, "api_actor", version.created_by.api_key_id) for version in remote
    ]
    listing = reverse("hosted-history", args=[admin.store.id])
    assert remote[0].created_by.api_key_id in client_of(owner).get(listing).text
    pages = [reverse("hosted-version", args=[admin.store.id, version.id]) for version in remote]
    shown = [client_of(owner).get(page).context["file"] for page in pages[:2]]
    assert [(file.before, file.after) for file in shown] == [("c\n", None), ("second\n", "third\n")]


def test_a_diff_does_not_show_the_version_from_before_a_move_into_the_prefix(admin, member, host, link):
    memory = host.memories()["/a.md"]
    moved = host.api.memories.update(memory.id, memory_store_id=host.id, path="/team/a.md", content="shared\n")
    sync_hosted(link)
    assert files(admin) == host.files()
    page = reverse("hosted-version", args=[admin.store.id, moved.memory_version_id])
    html = client_of(member("auditor", "/team/")).get(page).text
    assert "shared" in html
    assert "three" not in html


def test_an_applied_change_is_pushed(owner, host, link):
    judge(owner, "accept", suggest(owner, {"/a.md": NOTE + "four\n", "/b.md": None, "/new.md": "new\n"}))
    assert sync_hosted(link) == Synced()
    apply_accepted(owner)
    assert sync_hosted(link) == Synced(pushed=["/a.md", "/b.md", "/new.md"], deleted=["/b.md"])
    assert host.files() == files(owner) == {"/a.md": NOTE + "four\n", "/c.md": "c\n", "/new.md": "new\n"}


def test_separate_edits_merge(owner, host, link):
    put(owner, {"/a.md": NOTE.replace("one", "ours")})
    host.put({"/a.md": NOTE.replace("three", "theirs")})
    assert sync_hosted(link) == Synced(pulled=["/a.md"], pushed=["/a.md"])
    assert host.files()["/a.md"] == files(owner)["/a.md"] == "# Note\n\nours\n\ntwo\n\ntheirs\n"


@pytest.mark.parametrize("ours", ["ours\n", None])
@pytest.mark.parametrize("verdict", ["accept", "reject"])
def test_a_write_that_loses_a_race_becomes_a_conflict_for_a_person(owner, host, link, ours, verdict):
    put(owner, {"/b.md": ours})
    host.fault = lambda method, _: None if method == "GET" else host.put({"/b.md": "theirs\n"})
    assert sync_hosted(link).skipped == [{"path": "/b.md", "why": "It changed on the host meanwhile."}]
    assert sum(method != "GET" for method, *_ in host.requests) == 1
    host.fault = lambda *_: None
    assert sync_hosted(link) == Synced(conflicts=["/b.md"])
    assert (host.files()["/b.md"], files(owner).get("/b.md")) == ("theirs\n", ours)
    judge(owner, verdict, *pending(owner))
    if verdict == "accept":
        apply_accepted(owner)
    assert sync_hosted(link).conflicts == []
    assert host.files().get("/b.md") == files(owner).get("/b.md") == ("theirs\n" if verdict == "accept" else ours)


def test_a_push_that_fails_midway_says_where_and_resumes(owner, host, link):
    put(owner, {f"/{n}.md": f"text {n}\n" for n in range(6)})
    host.fault = lambda method, body: 500 if method == "POST" and "text 0" not in body else None
    sync_hosted(link)
    link.refresh_from_db()
    why = "The host answered 500: Not now"
    assert link.result["pushed"] == ["/0.md"]
    assert link.result["skipped"] == [
        {"path": f"/{n}.md", "why": "Not sent yet. " * (n > 3) + why} for n in range(1, 6)
    ]
    host.fault = lambda *_: None
    assert sync_hosted(link) == Synced(pushed=[f"/{n}.md" for n in range(1, 6)])
    assert host.files() == files(owner)


@pytest.mark.parametrize("change", [{"/new.md": "new\n"}, {"/b.md": "new\n"}, {"/b.md": None}])
@pytest.mark.parametrize("losses", [1, 3])
def test_a_write_whose_answer_is_lost_lands_once(owner, host, link, change, losses):
    put(owner, change)
    faults = iter([LOST] * losses)
    host.fault = lambda method, _: None if method == "GET" else next(faults, None)
    sync_hosted(link)
    assert sync_hosted(link) == Synced()
    assert host.files() == files(owner)
    assert (len(hosted_texts(owner)), owner.versions().count()) == (4, 4)


def test_a_short_pause_is_waited_out_and_a_long_one_ends_the_round(owner, host, link):
    put(owner, {"/b.md": "first\n"})
    faults = iter([429, 429])
    host.fault = lambda *_: next(faults, None)
    assert sync_hosted(link) == Synced(pushed=["/b.md"])

    put(owner, {"/b.md": "second\n", "/c.md": "second\n"})
    host.fault, host.retry = lambda method, _: 429 if method == "POST" else None, {"retry-after": "3600"}
    host.requests.clear()
    for _ in range(2):
        with pytest.raises(TooMany):
            sync_hosted(link)
    assert [method for method, *_ in host.requests if method != "GET"] == ["POST"] == [host.requests[-1][0]]
    link.refresh_from_db()
    assert link.error.startswith("The host asked for a pause.")
    assert [each["path"] for each in link.result["skipped"]] == ["/b.md", "/c.md"]


def test_no_minute_holds_more_requests_than_the_limit():
    budget, sent = Budget(300), [1000.0]
    for _ in range(1000):
        sent.append(sent[-1] + budget.take(sent[-1]))
    assert all(later - earlier >= 60 for earlier, later in zip(sent[1:], sent[301:], strict=False))
    assert sent[-1] - sent[0] < 240


def test_a_store_deleted_on_the_host_leaves_ours_alone(owner, host, link):
    host.api.delete(host.id)
    with pytest.raises(NotFound):
        sync_hosted(link)
    assert (len(files(owner)), len(hosted_texts(owner))) == (3, 3)
    assert link.error.startswith("The host answered 404")


def test_a_redaction_on_the_host_is_mirrored(owner, host, link):
    old = host.memories()["/b.md"].memory_version_id
    host.put({"/b.md": "clean\n"})
    host.api.memory_versions.redact(old, memory_store_id=host.id)
    sync_hosted(link)
    assert hosted_texts(owner) == [NOTE, "", "c\n", "clean\n"]
    assert "not kept" in client_of(owner).get(reverse("hosted-version", args=[owner.store.id, old])).text


@pytest.mark.parametrize("replacement", ["clean\n", None])
@pytest.mark.parametrize("is_pushed_first", [True, False])
def test_text_redacted_here_does_not_come_back(owner, host, link, replacement, is_pushed_first):
    secret = put(owner, {"/b.md": "hunter2\n"}).versions[0]
    sync_hosted(link)
    put(owner, {"/b.md": replacement})
    if is_pushed_first:
        sync_hosted(link)
    redact_version(owner, secret.id)
    host.put({"/c.md": "later\n"})
    sync_hosted(link)
    assert "hunter2\n" not in [*hosted_texts(owner), *owner.versions().values_list("content", flat=True)]
    assert not pending(owner)


def test_a_piece_of_text_leaves_the_hosts_files_and_our_copy_of_its_history(owner, host, link):
    host.put({"/a.md": f"{MARKER} stays\n", f"/{MARKER}.md": "named\n"})
    sync_hosted(link)
    host.put({"/b.md": f"b {MARKER}\n"})
    redact(owner)
    sync_hosted(link)
    kept = {"/a.md": "REDACTED stays\n", "/b.md": "b REDACTED\n", "/c.md": "c\n", "/REDACTED.md": "named\n"}
    assert (host.files(), files(owner), tables_holding(MARKER)) == (kept, kept, [])


def test_text_redacted_before_the_link_is_not_copied_from_the_hosts_history(admin, owner, host):
    for text in ("hunter2\n", "clean\n"):
        host.put({"/a.md": text, "/b.md": text.upper()})
        put(owner, {"/a.md": text})
    redact_version(owner, owner.versions().get(content="hunter2\n").id)
    sync_hosted(link_hosted(admin, host.id))
    assert hosted_texts(owner) == ["", "HUNTER2\n", "clean\n", "CLEAN\n"]


def test_a_session_that_grows_is_read_on_from_where_it_was(owner, host, link):
    def transcript():
        host.requests.clear()
        sync_hosted(link)
        return list(
            owner.store.sessions.get(title="Use pnpm")
            .messages.order_by("position")
            .values_list("role", "name", "content")
        )

    def event_queries():
        return [query for _, path, query in host.requests if path.endswith("/events")]

    host.sessions = {}
    host.happen("sesn_1", "user.message", "Use pnpm")
    host.happen("sesn_1", "agent.message", "Noted")
    host.happen("sesn_1", "user.message", "Now build")
    host.happen("sesn_1", "span.of_a_later_release")
    host.happen("sesn_1", "agent.custom_tool_use", name="build", input={})
    for n in (2, 3):
        host.happen(f"sesn_{n}", "user.message", f"Hello {n}")
    said = [("user", "", "Use pnpm"), ("assistant", "", "Noted"), ("user", "", "Now build")]
    assert transcript() == said
    assert (transcript(), event_queries(), owner.store.sessions.count()) == (said, [], 3)

    host.happen("sesn_1", "user.custom_tool_result", "built", custom_tool_use_id="sevt_4")
    host.happen("sesn_1", "agent.message", "Done")
    assert transcript() == [*said, ("tool", "build", "built"), ("assistant", "", "Done")]
    assert {query["created_at[gte]"] for query in event_queries()} == {"2026-01-01T10:00:02Z"}
