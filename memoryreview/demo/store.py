"""The demo is an ordinary import of the folders beside this file, two questions, a check of one note and a dream."""

from contextlib import ExitStack
from pathlib import Path

from memoryreview import db
from memoryreview.audit.actors import Actor
from memoryreview.dreams.control import start_dream
from memoryreview.dreams.models import Dream
from memoryreview.mirrors.importing import import_sources
from memoryreview.mirrors.sources import from_disk
from memoryreview.questions.library import add_question
from memoryreview.sources.library import put_source
from memoryreview.stores.access import Access, open_store, visible_stores
from memoryreview.stores.manage import create_store
from memoryreview.trust.results import start_check

_NAME = "demo"
_DESCRIPTION = "A made-up project's memory and sessions, for trying things out."
_QUESTIONS = {"How long are database backups kept?": "40 days", "What notice ends the tide feed?": "60 days"}


def open_demo(actor: Actor) -> tuple[Access, Dream | None]:
    """Also gives the first dream, if the store had to be made. A store of one's own called "demo" is left alone."""
    with db.writing(), ExitStack() as closing:
        if store := visible_stores(actor).filter(name=_NAME, description=_DESCRIPTION).first():
            return open_store(actor, store.id), None
        access = create_store(actor, _NAME, _DESCRIPTION)
        import_sources(access, [from_disk(Path(__file__).parent / "project", closing)])
        for document in (Path(__file__).parent / "documents").iterdir():
            put_source(access, document.name, document.read_text("utf-8"))
        for question, fact in _QUESTIONS.items():
            add_question(access, question, [fact])
        start_check(access, ["/project_database.md"])
        return access, start_dream(access)
