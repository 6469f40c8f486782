"""What the model is asked to answer with. No field is optional: structured output limits how many can be."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

from memoryreview.review.drafts import Kind

# The capitalisation of an enum's value can drift in structured output.
_AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


class Cited(BaseModel):
    source: str
    quote: str


class Noted(BaseModel):
    topic: str
    what: str
    keywords: list[str]
    stands_alone: bool
    quotes: list[Cited]


class Gathered(BaseModel):
    observations: list[Noted]


class TextEdit(BaseModel):
    path: str
    action: Annotated[Literal["replace", "append", "create", "delete"], _AnyCase]
    old_text: str
    new_text: str


class Written(BaseModel):
    kind: Annotated[Kind, _AnyCase]
    title: str
    reason: str
    question: str
    edits: list[TextEdit]
    evidence: list[Cited]
    keeps: list[Cited]


class Consolidated(BaseModel):
    proposals: list[Written]


class Failure(BaseModel):
    criterion: str
    remedy: str


class Grade(BaseModel):
    failures: list[Failure]
    summary: str
    verdict: Annotated[Literal["satisfied", "needs_revision"], _AnyCase]
