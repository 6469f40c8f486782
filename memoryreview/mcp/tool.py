"""Makes a tool of a typed function: its docstring is the description, and its parameters are the arguments."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from memoryreview.accounts.refusals import note_refusal
from memoryreview.audit.actors import Actor
from memoryreview.errors import Forbidden, Invalid
from memoryreview.stores.access import Access, NoEntry, find_store, only_store

Result = dict[str, Any]
_Store = Annotated[str, Field(description="A store's name or id. Leave it out if you have only one.")]


class Arguments(BaseModel):
    # A misspelt argument must not pass for one that was left out.
    model_config = ConfigDict(extra="forbid")


class _WithoutTitles(GenerateJsonSchema):
    """They only repeat the names, at a cost in every model's context."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


class Tool:
    """The function takes an `Actor` first, or an `Access`, in which case the tool gains the argument `store`."""

    def __init__(self, function: Callable[..., Result], effect: Literal["reads", "adds", "overwrites"]) -> None:
        self.function, self.effect = function, effect
        self.name, self.description = function.__name__, inspect.getdoc(function)
        first, *others = inspect.signature(function).parameters.values()
        fields: dict[str, Any] = {p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in others}
        if first.annotation is Access:
            fields["store"] = (_Store | None, None)
        self.arguments = create_model(self.name, __base__=Arguments, **fields)

    @cached_property
    def schema(self) -> dict[str, Any]:
        return self.arguments.model_json_schema(schema_generator=_WithoutTitles)

    def call(self, actor: Actor, arguments: Mapping[str, Any]) -> Result:
        try:
            given = dict(self.arguments.model_validate(arguments))
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
            raise Invalid(f"Wrong arguments for {self.name}. {'; '.join(faults)}.") from None
        try:
            if "store" not in given:
                return self.function(actor, **given)
            store = given.pop("store")
            return self.function(find_store(actor, store) if store else only_store(actor), **given)
        except (Forbidden, NoEntry) as refusal:
            note_refusal(actor, f"mcp {self.name}", refusal.store_id)
            raise
