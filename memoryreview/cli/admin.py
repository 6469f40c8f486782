import sys
from contextlib import suppress

import click

from memoryreview import db
from memoryreview.accounts.keys import DEFAULT_DAYS, add_key, find_or_add_agent, revoke_key
from memoryreview.accounts.models import Key
from memoryreview.accounts.people import add_person
from memoryreview.audit.actors import operator
from memoryreview.cli.common import Result, count, prints
from memoryreview.errors import Invalid, NotFound
from memoryreview.review.verify import verify_all
from memoryreview.stores.access import Access, find_store
from memoryreview.stores.grants import DEFAULT_RIGHTS, grant
from memoryreview.text.content import decode
from memoryreview.text.document import BOM

_RIGHTS_HELP = "Any of read, propose, write and transcripts, with commas between; read,propose if left out."


@click.command()
@prints
def verify() -> Result:
    faults = verify_all(operator())
    failure = f"{count(len(faults), 'fault')}. The first: {faults[0]}" if faults else ""
    return Result({"ok": not faults, "faults": faults}, faults or ["Every chain and all content verify."], failure)


@click.group()
def user() -> None:
    pass


@user.command("add")
@click.argument("name")
@click.option("--password-stdin", is_flag=True, help="Read the password from standard input instead of asking.")
@click.option("--admin", is_flag=True, help="An admin owns every store.")
@click.option("--grant", "grants", multiple=True, metavar="S:ROLE[:PREFIX]", help="auditor, reviewer or owner.")
@prints
def add_user(name: str, password_stdin: bool, admin: bool, grants: tuple[str, ...]) -> Result:
    """Add a person who can sign in."""
    wanted = [_grant(spec) for spec in grants]
    if password_stdin:
        password = decode(sys.stdin.buffer.read()).removeprefix(BOM).rstrip("\r\n")
    elif not sys.stdin.isatty():
        raise Invalid("There is no terminal to ask for a password on. Add --password-stdin.")
    else:
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    with db.writing():
        person = add_person(operator(), name, password, is_admin=admin)
        for access, role, prefix in wanted:
            grant(access, person, role, prefix)
    return Result({"id": person.id, "name": person.username}, [f"Added {person.username}."])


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
