"""Agents, and the keys that they are known by."""

import hashlib
import secrets
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from memoryreview import db
from memoryreview.accounts.models import Agent, Key, User
from memoryreview.accounts.people import accounts_chain, require_admin
from memoryreview.accounts.refusals import note_refusal
from memoryreview.audit.actors import SCHEDULE, Actor, ActorKind, operator
from memoryreview.audit.chain import record
from memoryreview.audit.models import Attributed
from memoryreview.errors import Forbidden, Invalid, NotFound, Unauthenticated
from memoryreview.jobs.leases import OUTAGE
from memoryreview.text.content import check_label

DEFAULT_DAYS = 365
MAX_DAYS = 3650
# Exact to the minute, so that reading does not turn into writing.
_LAST_USE_STEP = timedelta(minutes=1)


def find_agent(name: str) -> Agent:
    if agent := Agent.objects.filter(name__iexact=name.strip()).first():
        return agent
    raise NotFound(f"No agent is called {name!r}.")


def find_or_add_agent(actor: Actor, name: str) -> Agent:
    require_admin(actor)
    check_label(name := name.strip(), "An agent's name", 150)
    if not name or not name.isprintable():
        raise Invalid("An agent's name cannot be empty or hold control characters.")
    with accounts_chain() as chain:
        if not (agent := Agent.objects.filter(name__iexact=name).first()):
            agent = Agent.objects.create(id=db.new_id("agent"), name=name)
            record(chain, actor, "agent.added", holder=agent.id)
    return agent


def add_key(actor: Actor, agent: Agent, *, is_admin: bool = False, days: int = DEFAULT_DAYS) -> tuple[Key, str]:
    """Also returns the secret, which is kept nowhere."""
    require_admin(actor)
    if not 1 <= days <= MAX_DAYS:
        raise Invalid(f"A key lasts from 1 to {MAX_DAYS:,} days.")
    secret = "mrk_" + secrets.token_hex(24)
    with accounts_chain() as chain:
        key = Key.objects.create(
            id=db.new_id("apikey"),
            agent=agent,
            sha256=_hashed(secret),
            hint=secret[-4:],
            is_admin=is_admin,
            expires_at=timezone.now() + timedelta(days=days),
        )
        record(chain, actor, "key.added", holder=agent.id, key=key.id, admin=is_admin, expires_at=key.expires_at)
    return key, secret


def revoke_key(actor: Actor, key: Key) -> None:
    require_admin(actor)
    with accounts_chain() as chain:
        if Key.objects.filter(id=key.id, revoked_at=None).update(revoked_at=timezone.now()):
            record(chain, actor, "key.revoked", holder=key.agent_id, key=key.id)


def rotate_key(actor: Actor, key: Key) -> tuple[Key, str]:
    """A new key of the same kind and lifetime. The old one stops at once."""
    days = round((key.expires_at - key.created_at) / timedelta(days=1))
    with accounts_chain():
        revoke_key(actor, key)
        return add_key(actor, key.agent, is_admin=key.is_admin, days=max(days, 1))


def authenticate(authorization: str, api_key: str) -> Actor:
    """Takes the values of the `Authorization` and `x-api-key` headers. Nothing is cached, so revoking is immediate."""
    scheme, _, bearer = authorization.strip().partition(" ")
    offered = [secret.strip() for secret in (api_key, bearer * (scheme.lower() == "bearer")) if secret.strip()]
    if not offered:
        raise Unauthenticated("Send a key as `Authorization: Bearer KEY` or `x-api-key: KEY`.")
    key = next((key for secret in offered for key in db.select(Key, "sha256 = %s", [_hashed(secret)])), None)
    if key is None:
        raise Unauthenticated("This key is not known here.")
    (key.agent,) = db.select(Agent, "id = %s", [key.agent_id])
    if key.ended:
        note_refusal(key.actor, f"{key.ended} key")
        raise Unauthenticated(f"This key is {key.ended}. Ask an admin for a new one.")
    if key.last_used_at is None or timezone.now() - key.last_used_at > _LAST_USE_STEP:
        key.last_used_at = timezone.now()
        # A full disk, or a database that only reads, must not stop reads.
        with suppress(*OUTAGE), db.writing():
            db.update([key], "last_used_at")
    return key.actor


def actor_today(row: Attributed) -> Actor:
    """Whoever started a job, with the standing that they have now that it runs."""
    if row.actor_kind == ActorKind.OPERATOR:
        return operator()
    if row.actor_kind == ActorKind.SCHEDULE:
        return SCHEDULE
    if row.actor_kind == ActorKind.AGENT and not (key := Key.objects.get(id=row.actor_key)).ended:
        return key.actor
    if person := User.objects.filter(id=row.actor_id, is_active=True).first():
        return person.actor
    raise Forbidden("Whoever started this no longer has access.")


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
