"""These hold for every table, including one that is added tomorrow."""

from graphlib import TopologicalSorter

import pytest
from django.apps import apps
from django.db import connection, models
from django.utils import timezone

from memoryreview import db
from memoryreview.audit.actors import operator
from memoryreview.audit.chain import record
from memoryreview.audit.models import Sealed
from memoryreview.redaction.columns import FREE_OF_STORE_TEXT, holds_text, text_columns
from memoryreview.redaction.stores import delete_store
from memoryreview.review.verify import verify_all
from memoryreview.stores.belonging import references, rows_of, store_tables
from memoryreview.stores.manage import configure, create_store
from tests.redaction.holding import MARKER, redact, tables_holding
from tests.support.cast import put, suggest


def test_every_table_with_text_is_covered_or_declared_free_of_store_text(db):
    with_text = {
        model._meta.label
        for model in apps.get_models()
        if any(holds_text(column) and not column.primary_key for column in model._meta.concrete_fields)
    }
    assert with_text - {model._meta.label for model in text_columns()} - FREE_OF_STORE_TEXT == set()
    assert {model._meta.label for model in apps.get_models() if model not in store_tables()} >= FREE_OF_STORE_TEXT
    modelled = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    others = {name.partition("_")[0] for name in set(connection.introspection.table_names()) - modelled}
    assert others - {"sqlite"} == {"search", "django"}


def plant(access):
    """Gives every table of the store a row, with the marker in each column that can hold text."""
    configure(access, name=MARKER, description=MARKER, metadata={MARKER: MARKER})
    put(access, {f"/{MARKER}.md": f"{MARKER} stays\n"})
    suggest(access, {f"/{MARKER}.md": f"{MARKER} changes\n"}, MARKER)
    tables = [model for model in store_tables() if not rows_of(model, access.store).exists()]
    needs = {model: {key.related_model for key in references(model) if not key.null} for model in tables}
    for model in TopologicalSorter(needs).static_order():
        if model in tables:
            values = {column.attname: filler(model, column, access) for column in model._meta.concrete_fields}
            row = model._base_manager.create(**{name: value for name, value in values.items() if value is not ...})
            if isinstance(row, Sealed):
                with access.locked() as store:
                    record(store, access.actor, "row.planted", [row])
    return {model._meta.db_table for model, columns in text_columns().items() if columns}


def filler(model, column, access):
    if column in text_columns()[model]:
        text = f"/{MARKER.upper()}/ and more"
        return [{"note": text, text: 1}] if isinstance(column, models.JSONField) else text
    if column.is_relation and (column.name == "store" or not column.null) and not column.remote_field.parent_link:
        other = column.related_model
        return (rows_of(other, access.store) if other in store_tables() else other.objects).first().pk
    if column.has_default() or column.null or column.auto_created:
        return ...
    if isinstance(column, models.DateTimeField):
        return timezone.now()
    if isinstance(column, models.JSONField):
        return []
    return db.new_id("x")[-(column.max_length or 20) :] if holds_text(column) else 1


@pytest.mark.parametrize("erase", [redact, delete_store])
def test_the_text_leaves_every_table_and_other_stores_keep_theirs(admin, owner, erase):
    other = create_store(operator(), "other")
    put(other, {"/a.md": "timbuktu"})
    assert plant(admin) - set(tables_holding(MARKER)) <= {"stores_grant"}
    assert verify_all(operator()) == []
    erase(admin)
    assert (tables_holding(MARKER), verify_all(operator())) == ([], [])
    assert ("review_comment" in tables_holding("and more")) == (erase is redact)
    if erase is redact:
        redact(admin, "timbuktu")
    assert "stores_version" in tables_holding("timbuktu")
