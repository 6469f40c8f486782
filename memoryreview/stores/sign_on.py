"""Whom the sign-on provider's word lets in. It never makes an account that no one invited."""

import re

from memoryreview.accounts import identities
from memoryreview.accounts.models import User
from memoryreview.errors import Forbidden
from memoryreview.stores.invitations import accept, open_invitations


def person_signing_on(identity: str, verified_email: str) -> User:
    """The address counts only the first time. After that the identity does, which cannot pass to someone else."""
    person = User.objects.filter(identity=identity).first()
    if not person and verified_email:
        person = User.objects.filter(email=verified_email).first()
        if not person and (invitation := open_invitations().filter(email=verified_email).first()):
            return accept(invitation, _free_name(verified_email), None, identity)
    if not person:
        raise Forbidden(
            "The provider knows you, but you have no account here yet. Ask an admin for an invitation. "
            "If you have a password, sign in with it and connect the provider on your account's page."
        )
    if not person.is_active:
        raise Forbidden("Your account has been deactivated.")
    identities.connect(person, identity)
    return person


def _free_name(email: str) -> str:
    whole = re.sub(r"[^\w.@+-]", "", email)[:150]
    short = whole.partition("@")[0]
    return short if short and not User.objects.filter(username__iexact=short).exists() else whole
