from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core import signing
from django.core.exceptions import ValidationError

from memoryreview import db
from memoryreview.accounts.mail import as_address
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


@contextmanager
def changing(person: User) -> Iterator[AccountsChain]:
    """Reloads the person under the chain's lock, and saves them at the end."""
    with accounts_chain() as chain:
        person.refresh_from_db()
        yield chain
        person.save()


def add_person(actor: Actor, name: str, password: str | None, *, is_admin: bool = False, email: str = "") -> User:
    return save_new_person(actor, new_person(name, password, is_admin, email))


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
    person = new_person(name, password, is_admin=True)
    with accounts_chain():
        check_setup_token(token)
        return save_new_person(person.actor, person)


@contextmanager
def _validating() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise Invalid(" ".join(error.messages)) from None


def hashed_password(password: str | None) -> str:
    """Slow on purpose, so call it before taking a lock. None gives a hash that no password matches."""
    if password is not None:
        with _validating():
            validate_password(password)
    return make_password(password)


def new_person(name: str, password: str | None, is_admin: bool, email: str = "") -> User:
    username = User.normalize_username(name.strip())
    person = User(id=db.new_id("user"), username=username, is_admin=is_admin, email=as_address(email))
    with _validating():
        person.clean_fields(exclude=["password"])
    person.password = hashed_password(password)
    return person


def require_free_name(name: str) -> None:
    if User.objects.filter(username__iexact=name).exists():
        raise Conflict(f"Someone is already called {name!r}.")


def require_unused(email: str) -> None:
    if email and User.objects.filter(email=email).exists():
        raise Conflict(f"Someone here already has the address {email}.")


def save_new_person(actor: Actor, person: User) -> User:
    require_admin(actor)
    with accounts_chain() as chain:
        require_free_name(person.username)
        require_unused(person.email)
        person.save(force_insert=True)
        record(chain, actor, "person.added", holder=person.id, admin=person.is_admin)
    return person
