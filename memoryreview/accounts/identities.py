"""Ties a person to who the sign-on provider says they are."""

from memoryreview.accounts.models import User
from memoryreview.accounts.people import changing, require_admin
from memoryreview.audit.actors import Actor
from memoryreview.audit.chain import record
from memoryreview.errors import Conflict


def connect(person: User, identity: str) -> None:
    with changing(person) as chain:
        if person.identity == identity:
            return
        if person.identity:
            raise Conflict("This account is connected to someone else at the provider. An admin can disconnect it.")
        if User.objects.filter(identity=identity).exists():
            raise Conflict("You already have another account here. Sign in to that one.")
        person.identity = identity
        record(chain, person.actor, "sign_on.connected")


def disconnect(actor: Actor, person: User) -> None:
    require_admin(actor)
    with changing(person) as chain:
        if person.identity:
            person.identity = ""
            person.epoch += 1
            record(chain, actor, "sign_on.disconnected", holder=person.id)
