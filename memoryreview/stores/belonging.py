"""Which tables belong to a store, read from their foreign keys, so that a new table is never overlooked."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from django.apps import apps
from django.db.models import ForeignKey, Model, QuerySet

from memoryreview.stores.models import Store


def references(model: type[Model]) -> list["ForeignKey[Any, Any]"]:
    """Those that cannot be null come first."""
    keys = [field for field in model._meta.concrete_fields if isinstance(field, ForeignKey)]
    return sorted(keys, key=lambda key: (key.null, key.name != "store"))


@cache
def store_tables() -> Mapping[type[Model], str]:
    """Each with the shortest lookup that leads to its store's id."""
    models = [model for model in apps.get_models() if not model._meta.proxy]
    found: dict[type[Model], str] = {Store: "id"}
    found |= {model: "store_id" for model in models if any(f.attname == "store_id" for f in model._meta.fields)}
    for nullable in (False, True):
        while nearest := {
            model: f"{key.name}__{found[key.related_model]}"
            for model in models
            if model not in found
            for key in reversed(references(model))
            if key.related_model in found and (nullable or not key.null)
        }:
            found |= nearest
    return found


def rows_of(model: type[Model], store: Store) -> QuerySet[Any]:
    return model._base_manager.filter(**{store_tables()[model]: store.id}).order_by()
