"""Makes a turn fit to store: valid text, no secrets, and tool traffic of bounded size."""

import math
import re
from typing import Any

import msgspec

from memoryreview.text.secrets import MASK, is_secret_field, mask
from memoryreview.transcripts.conversation import Turn

MAX_TOOL_CHARACTERS = 20_000
MAX_INPUT_NESTING = 20
_SURROGATE = re.compile("[\ud800-\udfff]")


def clean_text(text: str) -> str:
    return mask(_storable(text))


def cleaned(turn: Turn) -> Turn:
    content = clean_text(turn.content)
    return Turn(
        role=turn.role,
        content=_shortened(content) if turn.role == "tool" else content,
        timestamp=turn.timestamp,
        name=clean_text(turn.name),
        input=None if turn.input is None else _clean_input(turn.input),
        is_error=turn.is_error,
        key=turn.key,
    )


def _storable(text: str) -> str:
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            text = _SURROGATE.sub("\ufffd", text)
    # Removing a NUL can join a key to the word before it, where it would no longer be recognised.
    return mask(text).replace("\0", "") if "\0" in text else text


def _shortened(masked: str) -> str:
    """Only for masked text: a secret that is cut first can no longer be recognised."""
    if len(masked) <= MAX_TOOL_CHARACTERS:
        return masked
    kept = MAX_TOOL_CHARACTERS // 2 - 30
    return f"{masked[:kept]}\n[{len(masked) - 2 * kept:,} characters left out]\n{masked[-kept:]}"


def _clean_input(given: str | dict[str, Any]) -> str | dict[str, Any]:
    clean: str | dict[str, Any] = _clean_value(given, "", 0)
    # An input keeps its fields unless there are so many that shortening each is not enough.
    if isinstance(clean, dict) and len(encoded := msgspec.json.encode(clean)) > 10 * MAX_TOOL_CHARACTERS:
        return _shortened(encoded.decode())
    return clean


def _clean_value(value: object, field: str, depth: int) -> Any:
    if isinstance(value, str):
        text = _storable(value)
        return MASK if is_secret_field(field, text) else _shortened(mask(text))
    if isinstance(value, dict | list) and depth >= MAX_INPUT_NESTING:
        return "[nested too deeply]"
    if isinstance(value, dict):
        fields = ((clean_text(str(name)), item) for name, item in value.items())
        return {name: _clean_value(item, name, depth + 1) for name, item in fields}
    if isinstance(value, list):
        return [_clean_value(item, field, depth + 1) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return MASK if isinstance(value, int) and is_secret_field(field, str(value)) else value
