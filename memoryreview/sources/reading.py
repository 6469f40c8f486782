"""Turns a document's bytes into the text that pages quote. Markdown and plain text stay as they were written."""

import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO

from memoryreview.errors import Invalid, TooLarge
from memoryreview.sources import converter
from memoryreview.sources.mending import mended
from memoryreview.text.content import decode
from memoryreview.text.document import BOM
from memoryreview.text.links import unlinked

MAX_FILE_BYTES = 50 * 2**20
MAX_CHARACTERS = 5_000_000
MAX_SECONDS = 60

_PLAIN = (".md", ".markdown", ".mdx", ".txt", ".text", ".rst")
_HTML = (".html", ".htm", ".xhtml")
_WORD = (".docx", ".docm", ".doc", ".odt", ".rtf")
ENDINGS = (*_PLAIN, *_HTML, *_WORD, ".pdf")
_OCR = "run it through OCR (such as ocrmypdf) and import it again."

# What follows the last dot of "LICENSE" or "Apache-2.0" is no file type.
_FILE_TYPE = re.compile(r"\.(?=\d?[a-z])[a-z\d]{1,8}")
_CHARSET = re.compile(rb"<meta[^<>]{0,200}charset=[\"']?([\w-]+)", re.IGNORECASE)
_MARKUP = re.compile(
    r"\\([!-/:-@\[-`{}~])|(?<=\S)\*+|\*+(?=\S)|</?u>|<a id=\"[^\"\n]*\"></a>|!\[[^\[\]\n]*\]\([^()\n]*\)|\xad"
)
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


@dataclass
class Reading:
    text: str
    warning: str = ""


def read_document(name: str, stream: IO[bytes]) -> Reading:
    ending = PurePosixPath(name).suffix.lower()
    if ending not in ENDINGS and _FILE_TYPE.fullmatch(ending):
        raise Invalid("It is not markdown, text, HTML, PDF or Word.")
    if len(data := stream.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
        raise TooLarge(f"It is larger than {MAX_FILE_BYTES // 2**20} MB. Split it.")
    if not data:
        raise Invalid("It is empty.")
    reading = Reading("")
    if ending == ".pdf" or data.startswith(b"%PDF-"):
        reading = _pdf(data)
    elif ending in _WORD:
        reading.text = _without_markup(_converted("word", data))
    elif ending in _HTML:
        reading.text = _without_markup(_converted("html", _html_text(data).encode()))
    else:
        reading.text = _within_limit(_text(data))
    if not reading.text.strip():
        raise Invalid(f"It holds no text. If it is scanned, {_OCR}")
    return reading


def _pdf(data: bytes) -> Reading:
    """A signed contract often has one scanned page, so only a document that is mostly scans is refused."""
    pages = _converted("pdf", data).translate(_LIGATURES).split(converter.PAGE_END)[:-1]
    scans = [str(number) for number, page in enumerate(pages, 1) if page.startswith(converter.SCANNED)]
    if len(scans) > len(pages) / 2:
        raise Invalid(f"It is scanned: its pages are pictures, with no text to read. To add text, {_OCR}")
    listed = ", ".join(scans[:8]) + ", …" * (len(scans) > 8)
    warning = f"Nothing was read from the pictures on page{'s' * (len(scans) > 1)} {listed}. If they are scans, {_OCR}"
    return Reading(mended(pages), warning if scans else "")


def _text(data: bytes) -> str:
    if "\0" in (text := decode(data)):
        raise Invalid("It is not text.")
    return re.sub(r"\r\n?", "\n", text.removeprefix(BOM))


def _html_text(data: bytes) -> str:
    """A page declares its encoding, and Word's "Save as web page" declares windows-1252."""
    try:
        return _text(data)
    except Invalid as refusal:
        declared = _CHARSET.search(data, 0, 4096)
        # Browsers read Latin-1 as windows-1252, which has the euro sign and curly quotes.
        encoding = re.sub("(?i)^iso-8859-1$", "cp1252", declared[1].decode()) if declared else "utf-8"
        try:
            return _text(data.decode(encoding).encode())
        except (LookupError, UnicodeError):
            raise refusal from None


def _converted(kind: str, data: bytes) -> str:
    command = [sys.executable, "-P", converter.__file__, kind, str(MAX_CHARACTERS)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=MAX_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise TooLarge(f"It could not be read within {MAX_SECONDS} seconds. Split it.") from None
    if done.returncode == converter.REFUSED:
        raise Invalid(done.stdout.decode())
    if done.returncode:
        raise Invalid("It is damaged, or unpacks to far more than a real document does.")
    return _within_limit(done.stdout.decode())


def _without_markup(markdown: str) -> str:
    """So that a quote reads as the document does."""
    return unlinked(_MARKUP.sub(r"\1", markdown))


def _within_limit(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise TooLarge(f"It holds more than {MAX_CHARACTERS:,} characters of text. Split it.")
    return text
