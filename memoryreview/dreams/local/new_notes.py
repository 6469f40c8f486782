"""Writes a new note in the form that the store's other notes have."""

import json
import re
import unicodedata
from collections import Counter

from memoryreview.dreams.local.editing import creation
from memoryreview.dreams.local.index_lines import Listing
from memoryreview.dreams.local.memory import Memory
from memoryreview.dreams.local.vocabulary import is_negated, terms
from memoryreview.review.drafts import FileChange
from memoryreview.text.passages import Form
from memoryreview.text.paths import INDEX_PATH
from memoryreview.text.words import closed, shorten

_NAME_WORDS = 5
_TITLE_LENGTH = 60


class NewNotes:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        notes = [page for page in memory.pages.values() if page.passages and page.path != INDEX_PATH]

        def most(votes: list[bool], otherwise: bool) -> bool:
            return 2 * sum(votes) >= len(votes) if votes else otherwise

        described = [page for page in notes if "description" in page.fields]
        self._has_front_matter = most(["description" in page.fields for page in notes], otherwise=True)
        self._is_nested = most(["metadata" in page.fields for page in described], otherwise=True)
        self._has_heading = most([bool(page.heading) for page in notes], otherwise=False)
        self._has_bullets = most([page.passages[0].form is Form.BULLET for page in notes], otherwise=False)
        self._names_type = most([page.stem.startswith(page.fields.get("type", "/")) for page in notes], otherwise=False)
        self._joiner = max("-_", key=Counter("".join(page.stem for page in notes)).__getitem__)
        self._newline = "\r\n" if most([page.document.newline != "\n" for page in notes], otherwise=False) else "\n"

    def write(self, subject: str, line: str, full_stop: str, kind: str) -> tuple[FileChange, Listing]:
        title, *rest = re.split(r"(?:[,;]| [—–-]) |[，；]", line, maxsplit=1)
        if len(title) > _TITLE_LENGTH or len(terms(title)) < 2 or ": " in title or "：" in title:
            title, rest = shorten(line, _TITLE_LENGTH), [line]
        words = _name(subject)
        path = self._memory.new_path(self._joiner.join([kind] * self._names_type + words)[:80], self._joiner)
        lines = []
        if self._has_front_matter:
            typed = ["metadata:", f"  type: {kind}"] if self._is_nested else [f"type: {kind}"]
            described = [f"name: {_scalar('-'.join(words))}", f"description: {_scalar(shorten(line, 150))}"]
            lines += ["---", *described, *typed, "---", ""]
        if self._has_heading:
            lines += [f"# {title}", ""]
        lines.append("- " * self._has_bullets + closed(line, full_stop))
        return creation(path, lines, self._newline), Listing(path, title, "".join(rest), kind)


def _name(subject: str) -> list[str]:
    """The first few words that carry meaning."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", re.sub("['’]", "", subject.lower())))
    return [word[:20] for word in words if terms(word) or is_negated(word)][:_NAME_WORDS] or ["note"]


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"[^\W\d][^:#]*", text) else json.dumps(text, ensure_ascii=False)
