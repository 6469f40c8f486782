"""A person's e-mail address. Resets and sign-on trust it, so an admin gives it or its holder proves it."""

from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.urls import reverse

from memoryreview.accounts.mail import as_address, send_mail
from memoryreview.accounts.models import User
from memoryreview.accounts.people import changing, require_admin, require_unused
from memoryreview.accounts.throttle import Limit
from memoryreview.audit.actors import Actor
from memoryreview.audit.chain import record
from memoryreview.errors import Invalid, NotFound

_CONFIRMATIONS = Limit("confirmation mail", 5, timedelta(hours=1))


def set_address(actor: Actor, person: User, typed: str) -> None:
    require_admin(actor)
    _change(actor, person, as_address(typed))


def mail_confirmation(person: User, typed: str) -> None:
    if not (address := as_address(typed)):
        raise Invalid("Type an address.")
    _CONFIRMATIONS.spend(person.id)
    link = settings.PUBLIC_URL + reverse("confirm-address", args=[signing.dumps(address, salt=_salt(person))])
    body = f"To make this the address of {person.username}, open this link within a day:\n\n{link}\n"
    send_mail(address, "Confirm your address for memoryreview", body)


def confirm_address(person: User, token: str) -> None:
    try:
        address = signing.loads(token, salt=_salt(person), max_age=timedelta(days=1))
    except signing.BadSignature:
        raise NotFound("This link has been used, has expired or is for another account.") from None
    _change(person.actor, person, address)


def _salt(person: User) -> str:
    return f"address {person.id} {person.email}"


def _change(actor: Actor, person: User, address: str) -> None:
    with changing(person) as chain:
        if address != person.email:
            require_unused(address)
            person.email = address
            record(chain, actor, "person.address_changed", holder=person.id)
