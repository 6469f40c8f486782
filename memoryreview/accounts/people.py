from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.core import signing
from django.core.exceptions import ValidationError

from memoryreview import db
from memoryreview.accounts.models import AccountsChain, User
from memoryreview.audit.actors import Actor
from memoryreview.audit.chain import locked, record
from memoryreview.errors import Conflict, Forbidden, Invalid, NotFound

_SETUP_LINK_LIFE = timedelta(days=1)
_SETUP_SALT = "first admin"


def require_admin(actor: Actor) -> None:
    if not actor.is_admin:
        raise Forbidden("Only an admin can do this.")


@contextmanager
def accounts_chain() -> Iterator[AccountsChain]:
    with db.writing():
        AccountsChain.objects.get_or_create(id=AccountsChain.ID)
        with locked(AccountsChain, AccountsChain.ID) as chain:
            yield chain


def add_person(actor: Actor, name: str, password: str, *, is_admin: bool = False) -> User:
    require_admin(actor)
    return _save(actor, _new_person(name, password, is_admin))


def find_person(name: str) -> User:
    try:
        return User.objects.get_by_natural_key(name)
    except User.DoesNotExist:
        raise NotFound(f"No one is called {name!r}.") from None


def has_admin() -> bool:
    return User.objects.filter(is_admin=True).exists()


def setup_token() -> str:
    """Good until there is an admin."""
    return signing.dumps(db.new_id("setup"), salt=_SETUP_SALT)


def check_setup_token(token: str) -> None:
    if has_admin():
        raise NotFound("This link has been used: there is an admin already. Sign in instead.")
    try:
        signing.loads(token, salt=_SETUP_SALT, max_age=_SETUP_LINK_LIFE)
    except signing.BadSignature:
        raise NotFound("This link is incomplete or has expired. Restart the server to get a new one.") from None


def add_first_admin(token: str, name: str, password: str) -> User:
    person = _new_person(name, password, is_admin=True)
    with accounts_chain():
        check_setup_token(token)
        return _save(person.actor, person)


def _new_person(name: str, password: str, is_admin: bool) -> User:
    person = User(id=db.new_id("user"), username=User.normalize_username(name.strip()), is_admin=is_admin)
    try:
        person.clean_fields(exclude=["password"])
        validate_password(password)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages)) from None
    person.set_password(password)
    return person


def _save(actor: Actor, person: User) -> User:
    with accounts_chain() as chain:
        if User.objects.filter(username__iexact=person.username).exists():
            raise Conflict(f"Someone is already called {person.username!r}.")
        person.save(force_insert=True)
        record(chain, actor, "person.added", holder=person.id, admin=person.is_admin)
    return person
