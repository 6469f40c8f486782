"""The demo is an ordinary import of the folder beside this file, then a check of one note and a dream."""

from contextlib import ExitStack
from pathlib import Path

from memoryreview import db
from memoryreview.audit.actors import Actor
from memoryreview.dreams.control import start_dream
from memoryreview.dreams.models import Dream
from memoryreview.mirrors.importing import import_sources
from memoryreview.mirrors.sources import from_disk
from memoryreview.stores.access import Access, open_store, visible_stores
from memoryreview.stores.manage import create_store
from memoryreview.trust.results import start_check

_NAME = "demo"
_DESCRIPTION = "A made-up project's memory and sessions, for trying things out."


def open_demo(actor: Actor) -> tuple[Access, Dream | None]:
    """Also gives the first dream, if the store had to be made. A store of one's own called "demo" is left alone."""
    with db.writing(), ExitStack() as closing:
        if store := visible_stores(actor).filter(name=_NAME, description=_DESCRIPTION).first():
            return open_store(actor, store.id), None
        access = create_store(actor, _NAME, _DESCRIPTION)
        import_sources(access, [from_disk(Path(__file__).parent / "project", closing)])
        start_check(access, ["/project_database.md"])
        return access, start_dream(access)
