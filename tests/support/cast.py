"""One store, the people around it, and short ways to act as them."""

import pytest
from django.test import Client

from memoryreview.accounts.keys import add_key, find_or_add_agent
from memoryreview.accounts.models import User
from memoryreview.accounts.people import add_person
from memoryreview.audit.actors import operator
from memoryreview.review import apply as applying
from memoryreview.review.decide import decide
from memoryreview.review.drafts import Draft, FileChange, Kind
from memoryreview.review.models import Verdict
from memoryreview.review.propose import propose
from memoryreview.stores.access import open_store
from memoryreview.stores.commit import commit
from memoryreview.stores.current import heads
from memoryreview.stores.grants import grant
from memoryreview.stores.manage import create_store
from memoryreview.stores.models import Cause
from memoryreview.stores.writes import Write
from memoryreview.text.patch import Patch
from memoryreview.transcripts.readers.session_json import conversation_from
from memoryreview.transcripts.sessions import add_conversations

PASSWORD = "a long test password"


@pytest.fixture
def admin(db):
    return create_store(operator(), "notes")


@pytest.fixture
def member(admin):
    def join(role, prefix="/", name=None):
        person = add_person(operator(), name or role + prefix.strip("/"), PASSWORD)
        grant(admin, person, role, prefix)
        return open_store(person.actor, admin.store.id)

    return join


@pytest.fixture
def owner(member):
    return member("owner")


@pytest.fixture
def reviewer(member):
    return member("reviewer")


@pytest.fixture
def auditor(member):
    return member("auditor")


@pytest.fixture
def agent(admin):
    """Gives an HTTP client with a new agent's key."""

    def connect(rights, prefix="/", name=None, is_admin=False):
        holder = find_or_add_agent(operator(), name or f"{rights} {prefix}")
        if rights:
            grant(admin, holder, rights, prefix)
        key, secret = add_key(operator(), holder, is_admin=is_admin)
        client = Client(headers={"x-api-key": secret})
        client.key, client.secret = key, secret
        return client

    return connect


@pytest.fixture
def claude_project(tmp_path, monkeypatch):
    """A Claude Code project in a scratch configuration folder."""
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    project = tmp_path / "claude/projects/-srv-garden"
    (project / "memory").mkdir(parents=True)
    (project / "memory/beds.md").write_text("one\ntwo\n")
    return project.resolve()


def client_of(access):
    client = Client()
    client.force_login(User.objects.get(id=access.actor.id))
    return client


def files(access):
    return dict(access.memories().values_list("path", "head__content"))


def put(access, texts):
    """Writes each text over whatever is at its path; None deletes."""
    current = heads(access.store, texts)
    writes = [Write(path, current[path].sha256 if path in current else None, text) for path, text in texts.items()]
    return commit(access, writes, Cause.EDIT)


def suggest(access, texts, title="An idea", kind=Kind.EDIT, reason="Because.", **parts):
    bases = heads(access.store, files(access))
    changes = tuple(
        FileChange(path, None if text is None else Patch.between(bases[path].content if path in bases else "", text))
        for path, text in texts.items()
    )
    return propose(access, Draft(kind, title, reason, changes, **parts), bases)


def judge(access, verdict, *proposals):
    for proposal in proposals:
        proposal.refresh_from_db()
        decide(access, proposal.id, Verdict(verdict), shown=proposal.shown)
        proposal.refresh_from_db()


def apply_accepted(access):
    return applying.apply(access, applying.preview(access).digest)


def converse(access, *turns, name="chat", at="2099-01-01T10:00:00Z"):
    """Turns are (role, content)."""
    messages = [{"role": role, "content": content, "timestamp": at} for role, content in turns]
    return add_conversations(access, [conversation_from({"id": name, "title": name, "messages": messages})])[0]
