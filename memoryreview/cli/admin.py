import sys
from contextlib import suppress

import click
from django.conf import settings

from memoryreview import db
from memoryreview.accounts.addresses import set_address
from memoryreview.accounts.keys import DEFAULT_DAYS, add_key, find_or_add_agent, revoke_key
from memoryreview.accounts.mail import Undelivered
from memoryreview.accounts.models import Key, User
from memoryreview.accounts.passwords import reset_path, set_password
from memoryreview.accounts.people import add_person, find_person
from memoryreview.accounts.standing import set_active, set_admin
from memoryreview.audit.actors import operator
from memoryreview.cli.common import Result, prints
from memoryreview.errors import Invalid, NotFound
from memoryreview.stores import invitations
from memoryreview.stores.access import Access, find_store
from memoryreview.stores.grants import DEFAULT_RIGHTS, grant
from memoryreview.text.content import decode
from memoryreview.text.counting import counted
from memoryreview.text.document import BOM

_RIGHTS_HELP = "Any of read, propose, write and transcripts, with commas between; read,propose if left out."


_roles_option = click.option(
    "--grant", "grants", multiple=True, metavar="S:ROLE[:PREFIX]", help="auditor, reviewer or owner."
)


@click.group()
def user() -> None:
    pass


@user.command("add")
@click.argument("name")
@click.option("--password-stdin", is_flag=True, help="Read the password from standard input instead of asking.")
@click.option("--admin", is_flag=True, help="An admin owns every store.")
@click.option("--email", default="", help="Their address, which is trusted for resets and single sign-on.")
@_roles_option
@prints
def add_user(name: str, password_stdin: bool, admin: bool, email: str, grants: tuple[str, ...]) -> Result:
    """Add a person who can sign in."""
    wanted = [_grant(spec) for spec in grants]
    if password_stdin:
        password = _piped_password()
    elif not sys.stdin.isatty():
        raise Invalid("There is no terminal to ask for a password on. Add --password-stdin.")
    else:
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    with db.writing():
        person = add_person(operator(), name, password, is_admin=admin, email=email)
        for access, role, prefix in wanted:
            grant(access, person, role, prefix)
    return Result({"id": person.id, "name": person.username}, [f"Added {person.username}."])


def _piped_password() -> str:
    return decode(sys.stdin.buffer.read()).removeprefix(BOM).rstrip("\r\n")


def _link(path: str, what: str) -> tuple[str, list[str]]:
    link = (settings.PUBLIC_URL or "http://127.0.0.1:8000") + path
    hint = "If the server is at another address, change the start of the link, or set MEMORYREVIEW_URL."
    return link, [what, link, *[hint] * (not settings.PUBLIC_URL)]


@user.command("invite")
@click.argument("email", default="")
@click.option("--admin", is_flag=True, help="An admin owns every store.")
@_roles_option
@click.option("--days", default=invitations.DEFAULT_DAYS, show_default=True, help="How long the link lasts.")
@prints
def invite_user(email: str, admin: bool, grants: tuple[str, ...], days: int) -> Result:
    """Make a link that lets one person in. With an address, it is also mailed where mail is set up."""
    made, path = invitations.invite(operator(), email, list(map(_grant, grants)), is_admin=admin, days=days)
    link, lines = _link(path, f"This link works once, for {counted(days, 'day')}:")
    mailed = False
    if made.email and settings.SENDS_MAIL:
        try:
            invitations.mail_invitation(made, path)
            mailed = True
        except Undelivered as error:
            lines.append(f"{error} Pass the link on yourself.")
    return Result({"id": made.id, "link": link, "mailed": mailed}, lines + [f"Mailed to {made.email}."] * mailed)


@user.command("reset")
@click.argument("name")
@click.option("--password-stdin", is_flag=True, help="Set the password from standard input instead of making a link.")
@click.option("--two-factor", is_flag=True, help="Turn two-factor off, after a lost phone, instead of making a link.")
@prints
def reset_user(name: str, password_stdin: bool, two_factor: bool) -> Result:
    """Make a link on which someone chooses a new password."""
    person, lines, link = find_person(name), [], None
    if password_stdin:
        set_password(operator(), person, _piped_password())
        lines.append(f"Changed the password of {person.username}.")
    if two_factor:
        from memoryreview.accounts.second_factor import turn_off

        turn_off(operator(), person)
        lines.append(f"Two-factor is off for {person.username}.")
    if not lines:
        link, lines = _link(reset_path(operator(), person), "This link works once, for a day:")
    return Result({"id": person.id, "link": link}, lines)


@user.command("set")
@click.argument("name")
@click.option("--admin/--no-admin", default=None, help="An admin owns every store.")
@click.option("--email", help="Their address; empty removes it.")
@prints
def set_user(name: str, admin: bool | None, email: str | None) -> Result:
    """Change someone's address, or whether they are an admin."""
    person = find_person(name)
    with db.writing():
        if admin is not None:
            set_admin(operator(), person, admin)
        if email is not None:
            set_address(operator(), person, email)
    return _shown(person)


@user.command("deactivate")
@click.argument("name")
@prints
def deactivate_user(name: str) -> Result:
    """End someone's access at once. Their history stays."""
    set_active(operator(), person := find_person(name), False)
    return _shown(person)


@user.command("reactivate")
@click.argument("name")
@prints
def reactivate_user(name: str) -> Result:
    """Let someone in again, with the roles that they had."""
    set_active(operator(), person := find_person(name), True)
    return _shown(person)


@user.command("list")
@prints
def list_users() -> Result:
    """List people."""
    people = [_shown(person) for person in User.objects.order_by("username")]
    lines = [line for person in people for line in person.lines]
    return Result({"people": [person.data for person in people]}, lines or ["There is no one yet."])


def _shown(person: User) -> Result:
    data = {"id": person.id, "name": person.username, "email": person.email}
    words = [person.username, person.email, "admin" * person.is_admin, "deactivated" * (not person.is_active)]
    return Result(data | {"admin": person.is_admin, "active": person.is_active}, ["  ".join(filter(None, words))])


@click.group()
def key() -> None:
    pass


@key.command("add")
@click.argument("agent")
@click.option("--admin", is_flag=True, help="May read, write and manage every store. No key can decide or apply.")
@click.option("--grant", "grants", multiple=True, metavar="S[:RIGHTS[:PREFIX]]", help=_RIGHTS_HELP)
@click.option("--days", default=DEFAULT_DAYS, show_default=True, help="How long the key lasts.")
@prints
def add_agent_key(agent: str, admin: bool, grants: tuple[str, ...], days: int) -> Result:
    """Make a key, and its agent if that is new. Grants belong to the agent, and so to all of its keys."""
    wanted = [_grant(spec, DEFAULT_RIGHTS) for spec in grants]
    with db.writing():
        holder = find_or_add_agent(operator(), agent)
        for access, rights, prefix in wanted:
            grant(access, holder, rights, prefix)
        made, secret = add_key(operator(), holder, is_admin=admin, days=days)
    data = {"id": made.id, "key": secret, "agent_id": holder.id, "expires_at": made.expires_at.isoformat()}
    return Result(data, [f"Key {made.id} for {holder.name}, shown only this once:", secret])


@key.command("revoke")
@click.argument("key_id", metavar="ID")
@prints
def revoke_agent_key(key_id: str) -> Result:
    """Stop a key at once."""
    if not (found := Key.objects.filter(id=key_id).first()):
        raise NotFound(f"There is no key {key_id!r}.")
    revoke_key(operator(), found)
    return Result({"id": key_id}, [f"Revoked {key_id}."])


def _grant(spec: str, default_level: str = "") -> tuple[Access, str, str]:
    """A store's name may hold colons, so the longest start that names a store is the store."""
    parts = spec.split(":")
    for length in range(len(parts), 0, -1):
        with suppress(NotFound):
            level, *prefix = parts[length:] or [default_level]
            return find_store(operator(), ":".join(parts[:length])), level, ":".join(prefix)
    raise NotFound(f"There is no store called {parts[0]!r}.")
