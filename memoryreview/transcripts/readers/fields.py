"""Values that every format needs: times, titles and keys."""

import hashlib
import json
import re
from datetime import UTC, datetime

from memoryreview.transcripts.cleaning import clean_text

MAX_ID_CHARACTERS = 200
MAX_TITLE_CHARACTERS = 200
OPENING_TITLE_CHARACTERS = 80
_EPOCH = re.compile(r"(\d{10})(\d{3}|\d{6}|\d{9})?(\.\d+)?")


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


def is_usable_id(value: str) -> bool:
    return 0 < len(value) <= MAX_ID_CHARACTERS and value.isprintable()
