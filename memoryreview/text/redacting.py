"""Finds a piece of text however it is spelled, and marks the places where it stood."""

import html
import re
import unicodedata
from collections.abc import Iterable
from itertools import count

from memoryreview.errors import Invalid
from memoryreview.text.content import MAX_CONTENT_BYTES, check_label

MARK = "REDACTED"
"""Without brackets, which would change the meaning of front matter and links."""
BLOT = "█"
"""For where the mark would not fit, or would itself spell the text. It is no longer than any text that it replaces."""
MIN_CHARACTERS, MAX_CHARACTERS = 3, 10_000

_ESCAPE = r"\\{1,8}"
_SPACE = rf"(?:\s|{_ESCAPE}(?:[nrt]|u00a0)|%20|%0[AD]|&nbsp;)+"
_WORD_START = r"(?:(?<![^\W_])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=\\u[0-9A-F]{4}))"
_WORD_END = r"(?![^\W_])"
_PART_OF_A_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_CONTEXT = 50


def is_marked(text: str) -> bool:
    return MARK in text or BLOT in text


class Needle:
    """Matches in any letter case, wrapped, joined as in a file name, and escaped for JSON, a URL or HTML."""

    def __init__(self, typed: str, *, whole_words: bool = False) -> None:
        check_label(typed, "The text", MAX_CHARACTERS)
        # Without a slash at either end, a folder matches alike as a prefix, a guard and part of a path.
        text = re.sub(r"^[\s/\ufeff]+|(?<![\s/])[\s/]+$", "", unicodedata.normalize("NFC", typed))
        if len(text) < MIN_CHARACTERS and len(text.encode()) < 2 * MIN_CHARACTERS:
            raise Invalid(f"Give at least {MIN_CHARACTERS} characters to redact.")
        if BLOT in text:
            raise Invalid(f"{BLOT} stands for text that is gone already. Leave it out.")
        self.spans_words = len(text.split()) > 1
        words = text.split()
        # Within it, a word such as a lone "\n" is matched as part of the space around it.
        words[1:-1] = [word for word in words[1:-1] if not re.fullmatch(_SPACE, word, re.IGNORECASE)]
        body = rf"(?:{_SPACE}|[+_.-])".join(map(_word, words))
        self._pattern = re.compile(_WORD_START + body + _WORD_END if whole_words else body, re.IGNORECASE)
        self._plain = max(re.findall("[A-Za-z0-9]*", " ".join(words)), key=len).lower()
        self._mark = BLOT if self._pattern.search(MARK) else MARK
        self._path_marks: dict[str, str] = {}

    def is_in(self, text: str) -> bool:
        # Nothing escapes a plain letter or digit, and looking for those is twenty times as fast as the pattern.
        return not (text.isascii() and self._plain not in text.lower()) and bool(self._pattern.search(text))

    def keep_apart(self, paths: Iterable[str]) -> None:
        """Gives each spelling in these paths a mark of its own, so that no two files or folders become one."""
        spellings, marked = set(), set()
        for path in paths:
            spellings.update(self._pattern.findall(path))
            marked.update(re.findall(f"{self._mark}(?:-[0-9]+)?", path))
        marks = (self._mark + f"-{number}" * (number > 1) for number in count(1))
        free = (mark for mark in marks if mark not in marked and not self._pattern.search(mark))
        # A file stays in its folder, and so under the same grants and guards.
        self._path_marks = {found: found[: found.rfind("/") + 1] + next(free) for found in sorted(spellings)}

    def erase(self, text: str) -> str:
        """Every line keeps its number, so line origins and patches still fit."""
        if not self.is_in(text):
            return text
        erased = self._pattern.sub(lambda found: self._path_marks.get(found[0]) or _marked(found[0], self._mark), text)
        if self.is_in(erased) or len(erased.encode()) > MAX_CONTENT_BYTES >= len(text.encode()):
            return self._pattern.sub(lambda found: _marked(found[0], BLOT), text)
        return erased

    def excerpt(self, text: str) -> tuple[str, str, str] | None:
        """The first match, between what stands before and after it."""
        if not (found := self._pattern.search(text)):
            return None
        start, end = found.span()
        before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0].rstrip()
        return (
            "…" * (len(before) > _CONTEXT) + before[-_CONTEXT:],
            found[0][: 4 * _CONTEXT],
            after[:_CONTEXT] + "…" * (len(after) > _CONTEXT),
        )


def _marked(found: str, mark: str) -> str:
    return _PART_OF_A_LINE.sub(mark, found)


def _word(word: str) -> str:
    return "".join(_backslashed(*part) for part in re.findall(r"(?=.)(\\*)(.?)", word))


def _backslashed(backslashes: str, char: str) -> str:
    rest = char and _character(char)
    # Atomic, or the backslashes would be shared out between the two parts in every possible way.
    return rf"(?>(?:\\|%5C){{1,{16 * len(backslashes)}}}{rest})" if backslashes else rest


def _character(char: str) -> str:
    if char.isascii() and char.isalnum():
        return char
    cases = {char, char.lower(), char.upper(), char.casefold()}
    forms = {unicodedata.normalize(form, case) for case in cases for form in ("NFC", "NFD")}
    # They are matched in any case, and two that match the same text would be tried in every combination.
    spellings = {spelling.lower() if spelling.isascii() else spelling for form in forms for spelling in _spelled(form)}
    distinct: list[str] = []
    for spelling in sorted(spellings, key=lambda spelling: (-len(spelling), spelling)):
        if spelling.isascii() or not any(re.fullmatch(other, spelling, re.IGNORECASE) for other in distinct):
            distinct.append(spelling)
    return f"(?:{'|'.join(distinct)})"


def _spelled(form: str) -> list[str]:
    if form.isascii() and form.isalnum():
        return [form]
    units = [part if part.isascii() and part.isalnum() else "" for part in form]
    as_json = (plain or _in_json(part) for plain, part in zip(units, form, strict=True))
    as_url = (plain or "%" + part.encode().hex("%") for plain, part in zip(units, form, strict=True))
    spellings = [re.escape(form), "".join(as_json), "".join(as_url), re.escape(html.escape(form))]
    if len(form) == 1:
        spellings.append(f"&\\#0{{0,2}}{ord(form)};")
    # JSON, a shell and markdown put a backslash before punctuation.
    return [*spellings, _ESCAPE + re.escape(form)] if form.isascii() else spellings


def _in_json(char: str) -> str:
    return "".join(f"{_ESCAPE}u{unit}" for unit in char.encode("utf-16-be").hex(" ", 2).split())
