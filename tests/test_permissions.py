"""Every route and tool, as every kind of actor. A new one fails the last test until it has a row here."""

import json
import re
from copy import deepcopy
from importlib import import_module

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver

from memoryreview.accounts.keys import revoke_key
from memoryreview.accounts.people import add_person, setup_token
from memoryreview.audit.actors import operator
from memoryreview.audit.models import Event, by
from memoryreview.dreams.control import start_dream
from memoryreview.errors import Refusal
from memoryreview.mcp.registry import TOOLS
from memoryreview.mirrors.models import Upload
from memoryreview.mirrors.outside import commit_from_outside
from memoryreview.questions.library import add_question
from memoryreview.questions.runs import start_run
from memoryreview.review.apply import preview
from memoryreview.review.editing import redo_digest, since
from memoryreview.review.undoing import plans
from memoryreview.sources.library import put_source
from memoryreview.stores.access import open_store
from memoryreview.stores.writes import Write
from memoryreview.transcripts.sessions import report_session
from memoryreview.trust.results import start_check
from memoryreview.worker.running import see_through
from tests.support.cast import PASSWORD, apply_accepted, client_of, judge, put, suggest

# In the file, the proposal and the session. No one may see it without the right to read it.
PRIVATE = "zanzibar"
SAID = [{"role": "user", "content": PRIVATE}]
CHANGE = [{"path": "/team/new.md", "base_sha256": None, "content": "new"}]
DREAM = {
    "model": "any",
    "inputs": [
        {"type": "memory_store", "memory_store_id": "{store}"},
        {"type": "sessions", "session_ids": ["{session}"]},
    ],
}

# "elsewhere" has every right, but only under /other/. "propose" reported the session.
KEYS = "stranger read propose write transcripts elsewhere root"
INSIDE = "read propose write transcripts elsewhere root"
READERS = "read propose root"
PEOPLE = "outsider auditor reviewer owner limited admin"
MEMBERS = "auditor reviewer owner limited admin"
AUDITORS = "auditor reviewer owner admin"
REVIEWERS = "reviewer owner admin"
OWNERS = "owner admin"
ANYONE = f"anonymous revoked {KEYS} {PEOPLE}"

S, V1 = "/stores/{store}", "/v1/memory_stores/{store}"
ROUTES = [
    ("GET /", None, PEOPLE),
    ("GET /healthz", None, ANYONE),
    ("GET /readyz", None, ANYONE),
    ("GET /metrics", None, "root"),
    ("GET /accounts/login/", None, ANYONE),
    ("POST /accounts/login/", {}, ANYONE),
    ("POST /accounts/logout/", {}, ""),
    ("GET /accounts/forgot/", None, ANYONE),
    ("POST /accounts/forgot/", {"username": "owner"}, ANYONE),
    ("GET /accounts/reset/{token}/", None, ""),
    ("POST /accounts/reset/{token}/", {"password": PASSWORD}, ""),
    ("GET /accounts/join/{token}/", None, ""),
    ("POST /accounts/join/{token}/", {"username": "late", "password": PASSWORD}, ""),
    ("POST /accounts/sso/", {}, ""),
    ("GET /accounts/sso/callback/", None, ""),
    ("GET /accounts/code/", None, ""),
    ("POST /accounts/code/", {"code": "123456"}, ""),
    ("GET /accounts/", None, PEOPLE),
    ("POST /accounts/", {"sign_out": ""}, PEOPLE),
    ("GET /accounts/address/{token}/", None, ""),
    ("GET /accounts/two-factor/", None, PEOPLE),
    ("POST /accounts/two-factor/", {"turn_off": "", "password": PASSWORD}, PEOPLE),
    ("GET /accounts/notices/", None, PEOPLE),
    ("POST /accounts/notices/", {"channel": "none", "remove": ""}, ""),
    ("GET /admin/invitations/", None, "admin"),
    ("POST /admin/invitations/", {"days": "7"}, "admin"),
    ("GET /admin/people/{person}/", None, "admin"),
    ("POST /admin/people/{person}/", {"active": "no"}, "admin"),
    ("GET /setup/{token}/", None, ""),
    ("POST /setup/{token}/", {"username": "late", "password": PASSWORD}, ""),
    ("POST /demo/", {}, "admin"),
    ("GET /import/", None, "admin"),
    ("POST /import/", {"name": "new"}, "admin"),
    ("GET /admin/", None, "admin"),
    ("GET /admin/activity/", None, "admin"),
    ("GET /admin/proof/", None, "admin"),
    ("POST /admin/proof/", {}, ""),
    ("GET /admin/people/new/", None, "admin"),
    ("POST /admin/people/new/", {"username": "new", "password": PASSWORD}, "admin"),
    ("GET /admin/agents/new/", None, "admin"),
    ("POST /admin/agents/new/", {"name": "new", "days": "1"}, "admin"),
    ("GET /admin/agents/{agent}/", None, "admin"),
    ("POST /admin/agents/{agent}/", {"days": "1"}, "admin"),
    (f"GET {S}/", None, MEMBERS),
    (f"GET {S}/settings/", None, OWNERS),
    (f"POST {S}/settings/", {"name": "renamed"}, OWNERS),
    (f"POST {S}/delete/", {"name": "notes"}, "admin"),
    (f"GET {S}/access/", None, OWNERS),
    (f"POST {S}/access/", {"username": "outsider", "role": "owner"}, OWNERS),
    (f"GET {S}/import/", None, f"{OWNERS} limited"),
    (f"POST {S}/import/", {}, f"{OWNERS} limited"),
    (f"GET {S}/imports/{{upload}}/", None, "owner"),
    (f"GET {S}/export.zip", None, MEMBERS),
    (f"GET {S}/sources/", None, AUDITORS),
    (f"POST {S}/sources/", {"compile": "due"}, REVIEWERS),
    (f"GET {S}/sources/{{source}}/", None, AUDITORS),
    (f"POST {S}/sources/{{source}}/", {}, OWNERS),
    (f"GET {S}/map/", None, MEMBERS),
    (f"GET {S}/files/?q=words", None, MEMBERS),
    (f"GET {S}/files/team/a.md", None, AUDITORS),
    (f"POST {S}/files/team/a.md", {"days": "30"}, OWNERS),
    (f"POST {S}/files/team/a.md", {"confirm": "{head}"}, OWNERS),
    (f"GET {S}/trust/", None, MEMBERS),
    (f"POST {S}/trust/", {}, REVIEWERS),
    (f"GET {S}/checks/{{check}}/", None, AUDITORS),
    (f"GET {S}/new/", None, f"{REVIEWERS} limited"),
    (f"POST {S}/new/", {"path": "/team/new.md", "content": "new"}, OWNERS),
    (f"POST {S}/new/", {"path": "/team/new.md", "content": "new", "propose": ""}, REVIEWERS),
    (f"GET {S}/edit/team/a.md", None, REVIEWERS),
    (f"POST {S}/edit/team/a.md", {"base": "{head}", "path": "/team/a.md", "content": "new"}, OWNERS),
    (f"GET {S}/history/", None, MEMBERS),
    (f"GET {S}/history/{{changeset}}/", None, AUDITORS),
    (f"GET {S}/versions/{{head}}/", None, AUDITORS),
    (f"GET {S}/history/?path=/team&session={{session}}&kind=edit", None, MEMBERS),
    (f"GET {S}/history/search/?q=words", None, MEMBERS),
    (f"GET {S}/blame/team/a.md", None, AUDITORS),
    (f"GET {S}/past/", None, MEMBERS),
    (f"GET {S}/deleted/", None, MEMBERS),
    (f"GET {S}/compare/?from=2020-01-01", None, MEMBERS),
    (f"GET {S}/compare/?from={{old}}&to={{head}}&view=split", None, AUDITORS),
    (f"GET {S}/history/{{changeset}}/revert/", None, REVIEWERS),
    (f"POST {S}/history/{{changeset}}/revert/", {"previewed": "{reverting_changeset}"}, REVIEWERS),
    (f"GET {S}/review/{{applied}}/revert/", None, REVIEWERS),
    (f"POST {S}/review/{{applied}}/revert/", {"previewed": "{reverting_proposal}"}, REVIEWERS),
    (f"GET {S}/versions/{{old}}/restore/", None, REVIEWERS),
    (f"POST {S}/versions/{{old}}/restore/", {"previewed": "{restoring_version}"}, REVIEWERS),
    (f"GET {S}/past/restore/?at={{changeset}}", None, OWNERS),
    (f"POST {S}/past/restore/?at={{changeset}}", {"previewed": "{restoring_store}"}, OWNERS),
    (f"GET {S}/sessions/{{session}}/withdraw/", None, OWNERS),
    (f"POST {S}/sessions/{{session}}/withdraw/", {"previewed": "{withdrawing}"}, OWNERS),
    (f"GET {S}/review/{{proposal}}/redo/", None, REVIEWERS),
    (f"POST {S}/review/{{proposal}}/redo/", {"seen": "{seen}", "text": "redone"}, REVIEWERS),
    (f"POST {S}/review/{{proposal}}/", {"remark": "Is this still so?"}, REVIEWERS),
    ("GET /inbox/", None, PEOPLE),
    ("POST /inbox/", {"proposal": "{store} {proposal} {shown}", "verdict": "accept"}, REVIEWERS),
    (f"GET {S}/proof/", None, MEMBERS),
    (f"POST {S}/proof/", {}, ""),
    (f"GET {S}/redact/", None, OWNERS),
    (f"GET {S}/redact/?version={{old}}", None, OWNERS),
    (f"POST {S}/redact/", {"text": PRIVATE}, OWNERS),
    (f"POST {S}/redact/?version={{old}}", {"reason": "Asked to"}, OWNERS),
    (f"GET {S}/hosted/", None, MEMBERS),
    (f"GET {S}/hosted/memver_1/", None, AUDITORS),
    (f"GET {S}/sessions/", None, AUDITORS),
    (f"GET {S}/sessions/{{session}}/", None, AUDITORS),
    (f"GET {S}/dreams/", None, MEMBERS),
    (f"POST {S}/dreams/", {}, REVIEWERS),
    (f"GET {S}/dreams/{{dream}}/", None, AUDITORS),
    (f"POST {S}/dreams/{{waiting_dream}}/", {}, REVIEWERS),
    ("POST /dreams/", {}, REVIEWERS),
    (f"GET {S}/dreams/settings/", None, OWNERS),
    (f"POST {S}/dreams/settings/", {"every_hours": "24"}, OWNERS),
    (f"GET {S}/dreams/model/", None, OWNERS),
    (f"POST {S}/dreams/model/", {}, OWNERS),
    ("POST /link/", {"folder": "{project}"}, "admin"),
    (f"GET {S}/links/", None, OWNERS),
    (f"POST {S}/links/", {"folder": "{project}"}, "admin"),
    (f"GET {S}/outside/", None, MEMBERS),
    (f"POST {S}/outside/", {"restore": "{outside}"}, REVIEWERS),
    (f"POST {S}/sessions/", {"days": "30"}, OWNERS),
    (f"POST {S}/sessions/{{session}}/", {"delete": "yes"}, OWNERS),
    (f"GET {S}/questions/", None, AUDITORS),
    (f"POST {S}/questions/", {"question": "Where?", "facts": "here"}, OWNERS),
    (f"POST {S}/questions/", {"budget": "2000"}, REVIEWERS),
    (f"GET {S}/questions/{{question}}/", None, OWNERS),
    (f"POST {S}/questions/{{question}}/", {"delete": "yes"}, OWNERS),
    (f"GET {S}/questions/runs/{{run}}/", None, AUDITORS),
    (f"POST {S}/questions/runs/{{run}}/", {}, OWNERS),
    (f"GET {S}/rewrite/", None, f"{REVIEWERS} limited"),
    (f"POST {S}/rewrite/", {"other": "{store}"}, ""),
    (f"GET {S}/review/", None, MEMBERS),
    (f"GET {S}/review/{{proposal}}/", None, AUDITORS),
    (f"POST {S}/review/{{proposal}}/", {"verdict": "accept", "shown": "{shown}"}, REVIEWERS),
    (f"GET {S}/apply/", None, f"{REVIEWERS} limited"),
    (f"POST {S}/apply/", {"previewed": "{previewed}"}, REVIEWERS),
    ("GET /api/", None, ANYONE),
    ("GET /api/docs", None, ANYONE),
    ("GET /api/openapi.json", None, ANYONE),
    ("GET /api/stores", None, KEYS),
    ("GET /api/files?store_id={store}&content=true", None, INSIDE),
    ("GET /api/search?store_id={store}&q=words", None, INSIDE),
    ("GET /api/file?store_id={store}&path=/team/a.md", None, READERS),
    ("GET /api/history?store_id={store}&path=/team/a.md", None, READERS),
    ("GET /api/blame?store_id={store}&path=/team/a.md", None, READERS),
    ("POST /api/commits", {"store_id": "{store}", "changes": CHANGE}, "write root"),
    ("POST /api/proposals", {"store_id": "{store}", "title": "t", "reason": "", "changes": CHANGE}, "propose root"),
    ("GET /api/proposals?store_id={store}", None, INSIDE),
    ("GET /api/proposals/{proposal}", None, READERS),
    ("POST /api/proposals/{own_proposal}/withdraw", {}, "propose"),
    ("POST /api/sessions", {"store_id": "{store}", "title": "t", "messages": SAID}, "propose write elsewhere root"),
    ("POST /api/sessions/{session}/messages", {"messages": SAID}, "propose"),
    ("GET /api/sessions?store_id={store}", None, "transcripts root"),
    ("GET /api/sessions/{session}", None, "transcripts root"),
    ("GET /v1/memory_stores", None, KEYS),
    ("POST /v1/memory_stores", {"name": "new"}, "root"),
    (f"GET {V1}", None, INSIDE),
    (f"POST {V1}", {"name": "renamed"}, "root"),
    (f"DELETE {V1}", None, "root"),
    (f"POST {V1}/archive", {}, "root"),
    (f"GET {V1}/memories?view=full", None, INSIDE),
    (f"POST {V1}/memories", {"path": "/team/new.md", "content": "new"}, "write root"),
    (f"GET {V1}/memories/{{memory}}", None, READERS),
    (f"POST {V1}/memories/{{memory}}?view=full", {"path": "/team/moved.md"}, "root"),
    (f"DELETE {V1}/memories/{{memory}}", None, "root"),
    (f"GET {V1}/memory_versions?view=full", None, INSIDE),
    (f"GET {V1}/memory_versions/{{head}}", None, READERS),
    (f"POST {V1}/memory_versions/{{old}}/redact", {}, "root"),
    ("GET /v1/dreams", None, KEYS),
    ("POST /v1/dreams", DREAM, "propose root"),
    ("GET /v1/dreams/{dream}", None, READERS),
    ("POST /v1/dreams/{waiting_dream}/cancel", {}, "root"),
    ("POST /v1/dreams/{dream}/archive", {}, "root"),
]

IN_STORE = {"store": "{store}"}
FILE = {**IN_STORE, "path": "/team/a.md"}
TOOL_CALLS = [
    ("list_stores", {}, KEYS),
    ("list_memories", IN_STORE, INSIDE),
    ("search_memories", {**IN_STORE, "query": "words"}, INSIDE),
    ("read_memory", FILE, READERS),
    ("memory_history", {**FILE, "with_content": True}, READERS),
    ("write_memory", {**IN_STORE, "path": "/team/new.md", "content": "new"}, "propose write root"),
    ("edit_memory", {**FILE, "old_str": "words", "new_str": "new"}, "propose root"),
    ("delete_memory", {**FILE, "base_sha256": "{sha256}"}, "propose write root"),
    ("move_memory", {**FILE, "new_path": "/team/moved.md"}, "propose root"),
    ("propose_changes", {**IN_STORE, "title": "t", "reason": "", "changes": CHANGE}, "propose root"),
    ("read_proposal", {"proposal_id": "{proposal}"}, READERS),
    ("report_session", {**IN_STORE, "title": "t", "messages": SAID}, "propose write elsewhere root"),
    ("append_to_session", {"session_id": "{session}", "messages": SAID}, "propose"),
    ("begin_dream", IN_STORE, "propose root"),
    ("read_session", {"session_id": "{session}"}, "transcripts root"),
    ("finish_dream", {**IN_STORE, "sessions": [{"session_id": "{session}", "message_count": 1}]}, "root"),
]
MAY_SEE_PRIVATE = f"{READERS} transcripts {AUDITORS}".split()


@pytest.fixture
def world(admin, agent, member, claude_project):
    clients = {rights: agent(rights) for rights in ("read", "propose", "write", "transcripts")} | {
        "stranger": agent(""),
        "elsewhere": agent("read,propose,write,transcripts", "/other/"),
        "root": agent("", name="root", is_admin=True),
        "revoked": agent("", name="root", is_admin=True),
        "anonymous": Client(),
    }
    revoke_key(operator(), clients["revoked"].key)
    roles = {role: member(role) for role in ("auditor", "reviewer", "owner")}
    clients |= {name: client_of(access) for name, access in {**roles, "limited": member("owner", "/other/")}.items()}
    for name in ("outsider", "admin"):
        clients[name] = Client()
        clients[name].force_login(add_person(operator(), name, PASSWORD, is_admin=name == "admin"))

    owner = roles["owner"]
    old, head = (put(owner, {"/team/a.md": f"{PRIVATE} {word}\n"}).versions[0] for word in ("first", "words"))
    see_through(dream := start_dream(owner))
    add_question(owner, "Which words?", [PRIVATE])
    see_through(run := start_run(owner).dream)
    judge(owner, "accept", applied := suggest(owner, {"/team/applied.md": PRIVATE}, PRIVATE))
    apply_accepted(owner)
    see_through(check := start_check(owner))
    judge(owner, "accept", suggest(owner, {"/team/b.md": PRIVATE}, PRIVATE))
    proposal = suggest(owner, {"/team/c.md": PRIVATE}, PRIVATE)
    upload = Upload.objects.create(id="upl_1", store=admin.store, files=[], **by(owner.actor))
    admin.store.hosted_versions.create(
        remote_id="memver_1", path=head.path, sha256=head.sha256, content=PRIVATE, created_at=head.created_at
    )
    ids = {
        "store": admin.store.id,
        "token": setup_token(),
        "agent": clients["read"].key.agent_id,
        "person": roles["auditor"].actor.id,
        "upload": upload.id,
        "project": str(claude_project),
        "outside": commit_from_outside(owner, [Write("/team/outside.md", None, PRIVATE)]).versions[0].id,
        "memory": head.memory_id,
        "old": old.id,
        "head": head.id,
        "sha256": head.sha256,
        "changeset": head.changeset_id,
        "session": report_session(open_store(clients["propose"].key.actor, admin.store.id), PRIVATE, SAID).id,
        "source": put_source(owner, PRIVATE, PRIVATE)[0].id,
        "dream": dream.id,
        "question": owner.store.questions.get().id,
        "run": run.id,
        "check": check.id,
        "waiting_dream": start_dream(owner).id,
        "proposal": proposal.id,
        "own_proposal": suggest(open_store(clients["propose"].key.actor, admin.store.id), {"/team/d.md": "d"}).id,
        "shown": proposal.shown,
        "previewed": preview(owner).digest,
    }
    ids |= {
        "applied": applied.id,
        "seen": redo_digest(since(owner, proposal)),
        "reverting_changeset": plans.revert_changeset(owner, head.changeset_id).digest,
        "reverting_proposal": plans.revert_proposal(owner, applied.id).digest,
        "restoring_version": plans.restore_version(owner, old.id).digest,
        "restoring_store": plans.restore_store(owner, head.number).digest,
        "withdrawing": plans.withdrawal(owner, ids["session"]).digest,
    }
    return clients, lambda value: json.loads(re.sub(r"{(\w+)}", lambda name: ids[name[1]], json.dumps(value)))


def send(client, method, address, body):
    if method == "POST" and not address.startswith(("/api/", "/v1/")):
        return client.post(address, body or {})
    return client.generic(method, address, json.dumps(body or {}) * (method == "POST"), "application/json")


def who_succeeds(clients, attempt):
    """Each attempt is rolled back. One that fails must have changed nothing, and none may leak."""
    succeeded = set()
    for name, client in clients.items():
        cookies = deepcopy(client.cookies)
        with transaction.atomic():
            changes = Event.objects.exclude(action="request.refused")
            before = changes.count()
            worked, text = attempt(client)
            assert worked or changes.count() == before, name
            assert PRIVATE not in text or name in MAY_SEE_PRIVATE, name
            succeeded |= {name} if worked else set()
            transaction.set_rollback(True)
        client.cookies = cookies
    return succeeded


def test_every_route_as_every_actor(world):
    clients, filled = world
    for call, body, allowed in ROUTES:

        def attempt(client, call=filled(call), body=filled(body)):  # noqa: B008
            answer = send(client, *call.split(), body)
            assert answer.status_code < 500
            signed_out = answer.get("Location", "").startswith("/accounts/login/")
            return answer.status_code < 400 and not signed_out, str(answer.getvalue())

        assert (call, who_succeeds(clients, attempt)) == (call, set(allowed.split()))


def test_every_tool_as_every_key(world):
    clients, filled = world
    for name, arguments, allowed in TOOL_CALLS:

        def attempt(client, tool=TOOLS[name], arguments=filled(arguments)):  # noqa: B008
            try:
                return True, str(tool.call(client.key.actor, arguments))
            except Refusal as refusal:
                return False, str(refusal)

        assert (name, who_succeeds({key: clients[key] for key in KEYS.split()}, attempt)) == (
            name,
            set(allowed.split()),
        )


def routes_in(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        yield from routes_in(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def test_the_tables_hold_every_route_method_and_tool(world):
    clients, filled = world
    assert {name for name, *_ in TOOL_CALLS} == set(TOOLS)
    listed = {tuple(filled(call).partition("?")[0].split()) for call, *_ in ROUTES}
    for module in ("web.urls", "api.own.urls", "api.v1.urls", "api.probes"):
        for route in routes_in(import_module(f"memoryreview.{module}").urlpatterns):
            shape = "/" + re.sub(r"<\w+>", "[^/]+", re.sub(r"<path:\w+>", ".+", route))
            here = {(method, address) for method, address in listed if re.fullmatch(shape, address)}
            assert here, f"{route} has no row"
            for method in {"GET", "POST", "PUT", "PATCH", "DELETE"} - {method for method, _ in here}:
                client = clients["admin" if module == "web.urls" else "root"]
                assert send(client, method, min(here)[1], None).status_code == 405, f"{method} {route} has no row"
