"""Checking, changing and resetting passwords."""

import logging
import threading
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import authenticate
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db.models import Q
from django.urls import reverse

from memoryreview.accounts.mail import Undelivered, send_mail
from memoryreview.accounts.models import User
from memoryreview.accounts.people import accounts_chain, changing, hashed_password, require_admin
from memoryreview.accounts.throttle import Limit
from memoryreview.audit.actors import Actor
from memoryreview.audit.chain import record
from memoryreview.errors import Invalid, NotFound, TooMany

_WINDOW = timedelta(minutes=15)
GUESSES = Limit("password", 10, _WINDOW)
"""At one name from one place, which therefore cannot use up the name's own count."""
AT_ONE_NAME = Limit("password by name", 50, _WINDOW)
FROM_ONE_NETWORK = Limit("password by network", 100, _WINDOW)
_RESET_MAILS = Limit("reset mail", 3, timedelta(hours=1))

logger = logging.getLogger(__name__)


class _ResetTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)} {user.epoch}"


def check_password(name: str, password: str, network: str, browser: str = "") -> User:
    """`network` is where the try comes from, and `browser` the `browser_mark` of one that has signed in before.

    Such a browser has a count of its own and is held to no other, so no stranger's guesses lock its owner out.
    """
    name = User.normalize_username(name.strip())[:200]
    named = User.objects.filter(username__iexact=name).first()
    # With the password's hash, so that a new password starts afresh.
    whose = [named.id, named.password] if named else [name.lower()]
    if named and browser.startswith(browser_mark(named, "")):
        counts = {GUESSES: [*whose, browser]}
    else:
        counts = {FROM_ONE_NETWORK: [network], GUESSES: [*whose, network], AT_ONE_NAME: whose}
    left = {limit: limit.spend(*key) for limit, key in counts.items()}
    if person := authenticate(username=name, password=password):
        for limit, key in counts.items():
            limit.refund(*key)
        GUESSES.forgive(*counts[GUESSES])
        return person
    if named and 0 in (left[GUESSES], left.get(AT_ONE_NAME)):
        note_throttled(named)
    raise Invalid("That name and password do not match.")


def browser_mark(person: User, nonce: str) -> str:
    return f"{person.id}.{nonce}"


def note_throttled(person: User) -> None:
    with accounts_chain() as chain:
        record(chain, person.actor, "person.throttled")


def set_password(actor: Actor, person: User, password: str) -> None:
    """Ends every session of theirs. A person who changes their own has shown the old one first."""
    if actor.id != person.id:
        require_admin(actor)
    hashed = hashed_password(password)
    with changing(person) as chain:
        person.password = hashed
        record(chain, actor, "password.changed", holder=person.id)


def reset_path(actor: Actor, person: User) -> str:
    """Of a link that works once. It ends the links that were made before it, and the person's sessions."""
    require_admin(actor)
    with changing(person) as chain:
        if not person.is_active:
            raise Invalid(f"{person.username} is deactivated. Reactivate them first.")
        person.epoch += 1
        record(chain, actor, "password.link_made", holder=person.id)
    return _reset_path(person)


def _reset_path(person: User) -> str:
    return reverse("reset", args=[f"{person.id}.{_ResetTokens().make_token(person)}"])


def mail_reset_link(name_or_address: str) -> None:
    """Neither its answer nor a wait for the mail server tells whether there is such a person."""
    typed = name_or_address.strip()
    for person in User.objects.filter(Q(username__iexact=typed) | Q(email=typed.lower()), is_active=True):
        # A password would let someone who only signs on through the provider outlast their account there.
        if person.email and person.has_usable_password():
            with suppress(TooMany):
                _RESET_MAILS.spend(person.id)
                with accounts_chain() as chain:
                    record(chain, person.actor, "password.link_mailed")
                threading.Thread(target=_mail, args=[person, settings.PUBLIC_URL + _reset_path(person)]).start()


def _mail(person: User, link: str) -> None:
    body = (
        f"To choose a new password for {person.username}, open this link within a day:\n\n{link}\n\n"
        "If you did not ask for it, do nothing. Your password stays as it is.\n"
    )
    try:
        send_mail(person.email, "Reset your memoryreview password", body)
    except Undelivered as error:
        logger.warning("The mail server did not take the reset link for %s: %s", person.id, error)


def person_resetting(token: str) -> User:
    person_id, _, proof = token.partition(".")
    person = User.objects.filter(id=person_id, is_active=True).first()
    if not (person and _ResetTokens().check_token(person, proof)):
        raise NotFound("This link has been used, has expired or is incomplete. Ask for a new one.")
    return person


def reset_password(token: str, password: str) -> User:
    person, hashed = person_resetting(token), hashed_password(password)
    with changing(person) as chain:
        person_resetting(token)
        person.password = hashed
        record(chain, person.actor, "password.reset")
    return person
