"""Asks Claude one question, within the budget, and gets a checked answer."""

import json
import time
from collections.abc import Sequence
from dataclasses import fields
from typing import TypeVar

import anthropic
from anthropic.types import Message, TextBlockParam
from pydantic import BaseModel, ValidationError

from memoryreview.dreams.claude.briefing import Ledger, Question, Spread, Usage
from memoryreview.dreams.claude.sizes import MAX_OUTPUT_TOKENS, tokens_in
from memoryreview.errors import Refusal

A = TypeVar("A", bound=BaseModel)

# The SDK retries what fails before a stream begins, honouring retry-after. These are for what fails after.
_ATTEMPTS = 3
_PAUSE_SECONDS = 2.0
_SDK_RETRIES = 4
_CUT_OFF = "cut off"


class Unanswered(Exception):
    """The model will not or cannot answer this much at once. Less might do."""


class ModelFailed(Refusal):
    pass


class Claude:
    def __init__(self, api_key: str, base_url: str | None, model: str, ledger: Ledger) -> None:
        self.model, self.ledger = model, ledger
        self.answered = 0
        self._unanswered: dict[str, str] = {}
        self._client = anthropic.Anthropic(
            api_key=api_key, base_url=base_url, max_retries=_SDK_RETRIES, open_telemetry=False
        )

    def ask(self, system: str, parts: Sequence[str], shape: type[A], *, background: str = "") -> A:
        """The last of `parts` is what varies; all before it is cached by the API.

        An answer is kept for a retry of the dream. `background` may change without that answer being paid for again.
        """
        key = Question(self.model, system, parts, shape.__name__, background).key
        if key in self._unanswered:
            raise Unanswered(self._unanswered[key])
        answer = self.ledger.recall(key) or self._request(key, system, [*filter(None, [background, *parts])], shape)
        if answer == _CUT_OFF:
            raise Unanswered("it was too much for one answer")
        self.answered += 1
        return shape.model_validate_json(answer)

    def ask_ahead(
        self, spread: Spread, system: str, each: Sequence[Sequence[str]], shape: type[BaseModel], *, background: str
    ) -> None:
        """For the parts of `each` request, so that `ask` finds its answer waiting. It asks any that is not."""
        questions = [Question(self.model, system, parts, shape.__name__, background) for parts in each]
        if len(new := [question for question in questions if not self.ledger.recall(question.key)]) > 1:
            self._unanswered |= spread(new)

    def _request(self, key: str, system: str, parts: Sequence[str], shape: type[BaseModel]) -> str:
        trouble = ""
        for attempt in range(_ATTEMPTS):
            time.sleep(_PAUSE_SECONDS * attempt)
            estimate = tokens_in(system + "".join(parts) + json.dumps(shape.model_json_schema()))
            allowed = self.ledger.reserve(estimate, MAX_OUTPUT_TOKENS)
            try:
                message = self._stream(system, parts, shape, allowed)
            except _BrokenStream as error:
                # What a broken stream used is unknown, so its reservation stands.
                trouble = f"its answer broke off ({error})"
                continue
            except anthropic.APIError as error:
                too_long = getattr(error, "status_code", 0) == 413 or "prompt is too long" in error.message
                self.ledger.settle(Usage(), key, _CUT_OFF if too_long else None)
                if too_long:
                    return _CUT_OFF
                raise ModelFailed(f"Claude's API did not answer: {_described(error)}") from None
            answer = _answer(message, shape, had_room=allowed == MAX_OUTPUT_TOKENS)
            usage = Usage(*(getattr(message.usage, field.name) or 0 for field in fields(Usage)))
            self.ledger.settle(usage, key, answer)
            if message.stop_reason == "refusal":
                raise Unanswered("the model declined")
            if answer:
                return answer
            trouble = f"its answer was not usable (it stopped with {message.stop_reason})"
        raise ModelFailed(f"Claude was asked {_ATTEMPTS} times, and {trouble}.")

    def _stream(self, system: str, parts: Sequence[str], shape: type[BaseModel], max_tokens: int) -> Message:
        cached: TextBlockParam = {"type": "text", "text": "", "cache_control": {"type": "ephemeral"}}
        content: list[TextBlockParam] = [{**cached, "text": "\n\n".join(parts[:-1])}] if parts[:-1] else []
        # `output_format` would validate first, and hide the stop reason and usage of an answer that was cut off.
        with self._client.messages.stream(
            model=self.model,
            max_tokens=max_tokens,
            system=[{**cached, "text": system}],
            messages=[{"role": "user", "content": [*content, {"type": "text", "text": parts[-1]}]}],
            output_config={"format": {"type": "json_schema", "schema": anthropic.transform_schema(shape)}},
        ) as stream:
            try:
                events = 0
                for events, _ in enumerate(stream, 1):  # noqa: B007
                    self.ledger.keep_alive()
                if not events:
                    raise _BrokenStream("it was empty")
                return stream.get_final_message()
            except anthropic.APIError as error:
                raise _BrokenStream(_described(error)) from None


class _BrokenStream(Exception):
    pass


def _answer(message: Message, shape: type[BaseModel], had_room: bool) -> str | None:
    """None where asking again may help. An answer that the budget cut short is asked again, and meets the budget."""
    if message.stop_reason == "model_context_window_exceeded" or (message.stop_reason == "max_tokens" and had_room):
        return _CUT_OFF
    texts = [block.text for block in message.content if block.type == "text"]
    if message.stop_reason != "end_turn" or not texts:
        return None
    try:
        return shape.model_validate_json(texts[-1]).model_dump_json()
    except ValidationError:
        return None


def _described(error: anthropic.APIError) -> str:
    return " ".join(str(getattr(error, "api_message", None) or error.message).split())[:300]
