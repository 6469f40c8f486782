import sys
from collections.abc import Iterable, Iterator

import click

from memoryreview import db
from memoryreview.accounts.people import add_person
from memoryreview.audit.actors import operator
from memoryreview.cli.common import Result, count, prints
from memoryreview.errors import Invalid
from memoryreview.review.verify import verify_all
from memoryreview.stores.access import Access, find_store
from memoryreview.stores.manage import grant
from memoryreview.text.content import decode
from memoryreview.text.document import BOM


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
    wanted = list(_grants(grants))
    if password_stdin:
        password = decode(sys.stdin.buffer.read()).removeprefix(BOM).rstrip("\r\n")
    else:
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    with db.writing():
        person = add_person(operator(), name, password, is_admin=admin)
        for access, role, prefix in wanted:
            grant(access, person, role, prefix)
    return Result({"id": person.id, "name": person.username}, [f"Added {person.username}."])


def _grants(specs: Iterable[str]) -> Iterator[tuple[Access, str, str]]:
    """A store's name may hold colons, so the level is found from the right."""
    for spec in specs:
        head, slash, prefix = spec.partition(":/")
        store, _, level = head.rpartition(":")
        if not store:
            raise Invalid(f"{spec!r} is not a grant. Write it as STORE:LEVEL or STORE:LEVEL:/prefix/.")
        yield find_store(operator(), store), level, prefix if slash else "/"
