"""Values that every format needs: text, times, titles and keys."""

import hashlib
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from memoryreview.transcripts.cleaning import clean_text, cleaned
from memoryreview.transcripts.conversation import Turn
from memoryreview.transcripts.readers.records import Record

MAX_ID_CHARACTERS = 200
MAX_TITLE_CHARACTERS = 200
OPENING_TITLE_CHARACTERS = 80
_TEXT_PARTS = {"", "text", "input_text", "output_text", "audio_transcription"}
_EPOCH = re.compile(r"(\d{10})(\d{3}|\d{6}|\d{9})?(\.\d+)?")


def string(record: Record, field: str) -> str:
    value = record.get(field)
    return value if isinstance(value, str) else ""


def child(record: Record, field: str) -> Record:
    value = record.get(field)
    return value if isinstance(value, dict) else {}


def objects(value: object) -> list[Record]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def texts(content: object) -> list[str]:
    """The words of a string, a part or a list of parts, without images, reasoning and tool traffic."""
    found = []
    for part in content if isinstance(content, list) else [content]:
        if isinstance(part, str):
            found.append(part)
        elif isinstance(part, dict) and string(part, "type") in _TEXT_PARTS and not part.get("thought"):
            found.append(string(part, "text"))
    return [text for text in found if text.strip()]


def joined(content: object) -> str:
    return "\n".join(texts(content))


def output_of(result: object) -> str:
    """A tool's result as text: one that is data, and not parts, stays JSON."""
    if isinstance(result, str | None) or any("type" in part for part in objects(result)):
        return joined(result)
    return json.dumps(result, ensure_ascii=False)


def input_of(arguments: object) -> str | Record | None:
    """Arguments often come as JSON in a string. As fields they can be masked by name."""
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            if isinstance(fields := json.loads(arguments), dict):
                return fields
    return arguments if isinstance(arguments, str | dict) else None


def branch(parents: dict[str, str], leaf: str) -> list[str]:
    """The ids from the root to `leaf`, or else to the last one. Parents can be missing or form a cycle."""
    path: dict[str, None] = {}
    id = leaf if leaf in parents else next(reversed(parents), "")
    while id in parents and id not in path:
        path[id] = None
        id = parents[id]
    return list(reversed(path))


def moment(value: object) -> datetime | None:
    """Reads ISO 8601, or seconds (down to nanoseconds) since 1970. A time without a zone is UTC."""
    if not isinstance(value, str | int | float):
        return None
    try:
        text = str(value).strip()
        if epoch := _EPOCH.fullmatch(text):
            return datetime.fromtimestamp(float(f"{epoch[1]}.{epoch[2]}" if epoch[2] else text), UTC)
        parsed = datetime.fromisoformat(text.upper().replace("/", "-").removesuffix("UTC").rstrip())
        return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def title_from(text: str, limit: int = MAX_TITLE_CHARACTERS) -> str:
    """Masks before it shortens, because half a secret would not be recognised later."""
    line = " ".join(clean_text(text).strip().partition("\n")[0].removesuffix("\\").split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]


def chain(turns: Iterable[Turn], key: str = "") -> None:
    """Keys an unnamed conversation's turns. By masked text, or a key would let someone test guesses at a password."""
    for turn in turns:
        said = cleaned(turn)
        key = turn.key = digest(key, said.role, said.timestamp, said.name, said.input, said.content)


def is_usable_id(value: str) -> bool:
    return 0 < len(value) <= MAX_ID_CHARACTERS and value.isprintable()
