"""What a memory's content may be, and how bytes become it."""

import hashlib
import json

from memoryreview.errors import Invalid

MAX_CONTENT_BYTES = 102_400


def check_text(text: str, what: str) -> bytes:
    """Returns the text as UTF-8, or refuses what no database could hold as text."""
    if "\0" in text:
        raise Invalid(f"{what} holds a NUL character, so it is not text.")
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise Invalid(f"{what} holds half of a surrogate pair, so it is not valid Unicode.") from None


def check_content(content: str, path: str) -> bytes:
    data = check_text(content, path)
    if len(data) > MAX_CONTENT_BYTES:
        raise Invalid(f"{path} is {len(data):,} bytes; a memory holds at most {MAX_CONTENT_BYTES:,}.")
    return data


def check_label(text: str, what: str, limit: int) -> None:
    check_text(text, what)
    if len(text) > limit:
        raise Invalid(f"{what} is {len(text):,} characters; the limit is {limit:,}.")


def decode(data: bytes) -> str:
    """Reads UTF-8, -16 or -32. A UTF-8 byte order mark stays in the text, so the file can be written back as it was."""
    try:
        return data.decode(json.detect_encoding(data).removesuffix("-sig"))
    except UnicodeDecodeError:
        raise Invalid("It is not text, or is in an encoding that could only be guessed. Save it as UTF-8.") from None


def sha256(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()
