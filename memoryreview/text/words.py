"""Words and sentences, also in scripts that have no spaces."""

import re

HAN = "\u3400-\u9fff\uf900-\ufaff々"
HIRAGANA = "\u3041-\u309f"
KATAKANA = "\u30a1-\u30faー"
UNSPACED = HAN + HIRAGANA + KATAKANA
_LETTER = rf"[^\W_{UNSPACED}]"
SPACED_WORD = rf"[$€£¥#@]?{_LETTER}+(?:(?:[-._/@'’]|:/*|(?<=\d),(?=\d)){_LETTER}+)*[%+#]*"
CODE = re.compile(r"`[^`\n]+`")
WORD = re.compile(rf"{SPACED_WORD}|[{KATAKANA}]+|[{HAN}{HIRAGANA}]")
"""A path, an address or a version is one word. So is each Han or hiragana character."""

_UNSPACED = re.compile(f"[{UNSPACED}]")
_STOP = re.compile(r"`[^`\n]+`|(?P<stop>[.!?…][*_\"”»)]*(?=\s)|[。！？]+)")
_INNER_STOP = re.compile(r"[.!?…。！？].", re.DOTALL)
_ABBREVIATION = re.compile(r"(?:\b(?:Dr|Mrs?|Ms|Prof|Sra?|St|Nr|vs|ca|bzw|approx|incl)|(?:^|[\s.(])[^\W\d])\.$")


def is_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_UNSPACED.search(text))


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends, with its closing mark and without the space around it."""
    if not _INNER_STOP.search(text):
        return [(len(text) - len(text.lstrip()), len(text.rstrip()))] if text.strip() else []
    ends = [
        stop.end()
        for stop in _STOP.finditer(text)
        if stop["stop"] and not _ABBREVIATION.search(text, max(0, stop.end() - 8), stop.end())
    ]
    pieces = ((start, end, text[start:end]) for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [(end - len(piece.lstrip()), start + len(piece.rstrip())) for start, end, piece in pieces if piece.strip()]


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def closed(text: str, full_stop: str) -> str:
    """With a full stop, unless that would be read as part of a URL."""
    return text if re.search(r"(?:://|\bwww\.)[!-~]*\Z", text) and text[-1] not in "`)>" else text + full_stop


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters, cut between words where there are any."""
    text = " ".join(text.split())
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit // 2, limit)
    head = text[: space if space > 0 else limit - 1]
    for mark in ("`", "**"):
        if head.count(mark) % 2:
            head = "".join(head.rsplit(mark, 1))
    return head.rstrip(" ,;:—–-(") + "…"
