"""Links that let one new person in, with their roles."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from memoryreview import db
from memoryreview.accounts import identities
from memoryreview.accounts.keys import actor_today
from memoryreview.accounts.mail import as_address, send_mail
from memoryreview.accounts.models import Invitation, User
from memoryreview.accounts.people import accounts_chain, new_person, require_admin, require_unused, save_new_person
from memoryreview.audit.actors import Actor
from memoryreview.audit.chain import record
from memoryreview.audit.models import by, digest
from memoryreview.errors import Invalid, NotFound
from memoryreview.stores.access import ROLES, Access, open_store
from memoryreview.stores.grants import grant
from memoryreview.text.paths import as_prefix

DEFAULT_DAYS = 7
MAX_DAYS = 30
_GONE = "This invitation has been used, has expired or was revoked. Ask for a new one."


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def invite(
    actor: Actor,
    email: str = "",
    grants: Sequence[tuple[Access, str, str]] = (),
    *,
    is_admin: bool = False,
    days: int = DEFAULT_DAYS,
) -> tuple[Invitation, str]:
    """Also returns the link's path, which is kept nowhere. It replaces any invitation to the same address."""
    require_admin(actor)
    if not 1 <= days <= MAX_DAYS:
        raise Invalid(f"An invitation lasts from 1 to {MAX_DAYS} days.")
    secret = secrets.token_urlsafe(32)
    invitation = Invitation(
        id=db.new_id("invite"),
        sha256=digest(secret),
        email=as_address(email),
        is_admin=is_admin,
        grants=[_promised(*wanted) for wanted in grants],
        expires_at=timezone.now() + timedelta(days=days),
        **by(actor),
    )
    with accounts_chain() as chain:
        require_unused(invitation.email)
        Invitation.objects.filter(expires_at__lte=timezone.now()).delete()
        for earlier in Invitation.objects.filter(email=invitation.email).exclude(email=""):
            revoke(actor, earlier.id)
        invitation.save(force_insert=True)
        record(chain, actor, "invitation.made", invitation=invitation.id, admin=is_admin, grants=len(grants))
    return invitation, reverse("join", args=[secret])


def _promised(access: Access, role: str, typed_prefix: str) -> tuple[str, str, str]:
    """Refuses now what `grant` would refuse once the admin is no longer there to hear it."""
    role, prefix = role.strip().lower(), as_prefix(typed_prefix)
    if role not in ROLES:
        raise Invalid(f"Choose a role from {', '.join(ROLES)}.")
    if access.memories().filter(path=prefix[:-1]).exists():
        raise Invalid(f"{prefix[:-1]} is a file. Name a folder.")
    return access.store.id, role, prefix


def mail_invitation(invitation: Invitation, path: str) -> None:
    body = (
        f"You are invited to review agents' memory at {settings.PUBLIC_URL}. "
        f"This link works once, until {invitation.expires_at:%d %B %Y}:\n\n{settings.PUBLIC_URL}{path}\n"
    )
    send_mail(invitation.email, "An invitation to memoryreview", body)


def revoke(actor: Actor, invitation_id: str) -> None:
    require_admin(actor)
    with accounts_chain() as chain:
        if not Invitation.objects.filter(id=invitation_id).delete()[0]:
            raise NotFound("There is no such invitation. It may have been used.")
        record(chain, actor, "invitation.revoked", invitation=invitation_id)


def find_invitation(**matching: str) -> Invitation:
    if invitation := open_invitations().filter(**matching).first():
        return invitation
    raise NotFound(_GONE)


def invitation_of(secret: str) -> Invitation:
    return find_invitation(sha256=digest(secret))


def accept(invitation: Invitation, name: str, password: str | None, identity: str = "") -> User:
    """With a password, or with an identity at the sign-on provider."""
    person = new_person(name, password, invitation.is_admin, invitation.email)
    with accounts_chain() as chain:
        find_invitation(id=invitation.id).delete()
        inviter = actor_today(invitation)
        save_new_person(inviter, person)
        record(chain, person.actor, "invitation.accepted", invitation=invitation.id)
        if identity:
            identities.connect(person, identity)
        for store_id, role, prefix in sorted(invitation.grants):
            # The store, or the folder, may have gone since.
            with suppress(NotFound, Invalid):
                grant(open_store(inviter, store_id), person, role, prefix)
    return person
