"""Reads a file of questions, whichever of the formats it is in."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from memoryreview.errors import Invalid, Refusal, TooLarge
from memoryreview.questions.files.entries import Entry, merged
from memoryreview.questions.files.sheets import read_sheet
from memoryreview.questions.files.trees import read_yaml
from memoryreview.text.content import check_text, decode
from memoryreview.text.document import BOM

MAX_BYTES = 4 * 2**20
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LOOKS_LIKE_YAML = re.compile(r"(?:\s*#.*\n)*+\s*(?:---|-\s|[\[{]|questions:)", re.IGNORECASE)


@dataclass(frozen=True)
class QuestionFile:
    entries: list[Entry]
    notes: list[str]
    """What was passed over or taken apart, for the owner to check."""


def read_questions(name: str, data: bytes) -> QuestionFile:
    try:
        return _read(PurePath(name).suffix.lower(), data)
    except Refusal as refusal:
        raise type(refusal)(f"{name}: {refusal}") from None


def _read(suffix: str, data: bytes) -> QuestionFile:
    if len(data) > MAX_BYTES:
        raise TooLarge(f"A file of questions can be {MAX_BYTES // 2**20} MB at most.")
    if data.startswith(_WORKBOOKS):
        raise Invalid("It is a workbook. Save the sheet as CSV UTF-8.")
    text = re.sub(r"\r+\n?", "\n", decode(data).replace(BOM, "").replace("\u00a0", " ").removesuffix("\x1a"))
    check_text(text, "It")
    notes: list[str] = []
    is_yaml = suffix in (".yaml", ".yml", ".json") or (suffix not in (".csv", ".tsv") and _LOOKS_LIKE_YAML.match(text))
    if not text.strip() or not (entries := merged(read_yaml(text) if is_yaml else read_sheet(text, notes))):
        raise Invalid("It holds no questions.")
    return QuestionFile(entries, notes)
