"""Keeps a store's source documents, apart from its memory and with their secrets masked."""

import unicodedata

from django.db.models import QuerySet
from django.utils import timezone

from memoryreview import db
from memoryreview.audit.chain import record
from memoryreview.audit.models import by
from memoryreview.errors import Invalid, NotFound, TooLarge
from memoryreview.sources.models import Source
from memoryreview.sources.reading import MAX_CHARACTERS
from memoryreview.stores.access import Access, Right
from memoryreview.text.content import check_label, check_text
from memoryreview.transcripts.cleaning import clean_text

MAX_NAME = 300


def visible_sources(access: Access) -> QuerySet[Source]:
    """Like sessions, they are for whoever may read the whole store's transcripts."""
    sources = Source.objects.filter(store=access.store, deleted_at=None).order_by("name")
    return sources if access.allows(Right.TRANSCRIPTS) else sources.none()


def open_source(access: Access, source_id: str) -> Source:
    check_text(source_id, "The source's id")
    if source := visible_sources(access).filter(id=source_id).first():
        return source
    raise NotFound("There is no such source.")


def source_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", clean_text(name)).split())
    check_label(name, "The source's name", MAX_NAME)
    return name


def put_source(access: Access, name: str, text: str, origin: str = "") -> tuple[Source, bool]:
    """Adds a source, or replaces the one of that name. Also says whether that changed anything."""
    access.require(Right.MANAGE)
    name = source_name(name)
    if len(text) > MAX_CHARACTERS:
        raise TooLarge(f"It holds {len(text):,} characters of text; a source holds at most {MAX_CHARACTERS:,}.")
    if not name or not text.strip():
        raise Invalid("A source needs a name and some text.")
    text = clean_text(text)
    with access.locked() as store:
        if store.archived_at:
            raise Invalid("This store is archived, so it takes no new sources.")
        source = store.sources.filter(name=name).first() or Source(id=db.new_id("src"), store=store, name=name)
        source.origin = origin or source.origin
        if source.text == text:
            source.save(update_fields=["origin"])
            return source, False
        action = "source.replaced" if source.text else "source.added"
        vars(source).update(by(access.actor), deleted_at=None)
        _save(source, text)
        record(store, access.actor, action, source=source.id)
    return source, True


def delete_source(access: Access, source_id: str) -> Source:
    """What pages and proposals quoted from it stays. The next dream proposes to take it off the pages."""
    access.require(Right.MANAGE)
    with access.locked() as store:
        source = open_source(access, source_id)
        source.deleted_at = timezone.now()
        _save(source, "")
        record(store, access.actor, "source.deleted", source=source.id)
    return source


def _save(source: Source, text: str) -> None:
    source.text, source.size, source.changed_at = text, len(text.encode()), timezone.now()
    source.revision += 1
    source.save()
