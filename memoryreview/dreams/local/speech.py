"""Tells a person's own words from what they pasted or quoted, and cuts them into clauses."""

import re
from collections.abc import Iterator
from functools import lru_cache

from memoryreview.dreams.local.language import Language
from memoryreview.text.passages import MARKER
from memoryreview.text.words import CODE, sentences

# People type short messages. In a longer one only the opening is taken to be theirs.
_TYPED_LENGTH = 1200
_LONGEST_SENTENCE = 400
_ENCLOSED = re.compile(r"(```|~~~|\"\"\").*?(?:\1|\Z)|^<([\w-]+)[^<>\n]*>.*?(?:</\2>|\Z)", re.DOTALL | re.MULTILINE)
_DOCUMENT = re.compile(r"\s*(?:#{1,6} |[-=_*]{3,}|(?:From|To|Subject|Von|Betreff|De|Asunto|От|Тема): |Dear \w+)")
_LABEL = re.compile(r"^[^\W\d]+(?: [^\W\d]+)?(?=: \S|：\S)", re.MULTILINE)
_MACHINE_LINE = re.compile(r"\s*(?:[>|$#{}\[<]|//|/\*|\d{4}-\d\d-\d\d[T ]\d|\d\d:\d\d|[A-Z]{4,5} +\[)| {4}|\t")
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”|„[^“”]*[“”]|«[^»]*»|「[^」]*」|(?<!\w)'[^']{12,}'(?!\w)|" + CODE.pattern)
_LONE_LETTER = re.compile(r"(?<= )[A-ZА-Я]\. +(?=(\w+))")
_PAUSE = r"[,;:]\s+|\s+[—–-]+\s+|[，、；：—]\s*"
PUNCTUATION = " ,;:.!—–-，、；：。！…"


def own_sentences(message: str, language: Language) -> Iterator[str]:
    """Verbatim, and without code, quoted lines, logs, or anything from the start of a pasted document on."""
    text = message if len(message) <= _TYPED_LENGTH else message.strip().split("\n\n")[0][:_TYPED_LENGTH]
    asked_to_keep = is_handed_over = False
    *earlier, closing = text.strip().split("\n\n")
    if earlier and language.has("dangling", closing) and language.opens("handover", trimmed(closing, language)):
        return  # "... summarise this": the paste came first.
    text = _ENCLOSED.sub("\n", text)
    speakers = [label for label in _LABEL.findall(text) if _is_a_speaker(label, language)]
    for line in text.splitlines():
        if _DOCUMENT.match(line) or (len(speakers) > 1 and line.startswith(speakers[0]) and not asked_to_keep):
            return
        if _MACHINE_LINE.match(line):
            continue
        marker = MARKER.match(line)
        if is_handed_over and (earlier or marker):
            return
        for sentence in _whole_sentences(line[marker.end() :] if marker else line, language):
            plain = unquoted(sentence)
            lead_in = re.match(r".*?(?::(?=\s|$)|：)", plain)
            opening = trimmed(lead_in[0] if lead_in else plain, language)
            asked_to_keep |= language.has("remember", opening) or language.has("standing", opening)
            hands_over = lead_in and (lead_in.end() == len(plain) or language.has("handover", lead_in[0]))
            hands_over = hands_over and not language.opens("agenda", opening)
            passes_on = language.opens("reported", opening) and language.has("dangling", opening)
            if (
                passes_on
                or language.has("reported", lead_in[0] if lead_in else "")
                or (hands_over and not asked_to_keep)
            ):
                return
            if len(sentence) <= _LONGEST_SENTENCE:
                yield sentence
        is_handed_over |= not asked_to_keep and language.opens("handover", trimmed(line, language))


def _is_a_speaker(label: str, language: Language) -> bool:
    """Rather than a "Note:" or a "Rule:" of the person's own."""
    words = trimmed(label, language)
    return bool(words) and not any(language.has(cue, words) for cue in ("remember", "standing", "denial"))


def _whole_sentences(line: str, language: Language) -> Iterator[str]:
    """A full stop inside quotation marks ends nothing. The one in "row B. Always" does, as no surname follows."""

    def unless_an_initial(stop: re.Match[str]) -> str:
        rest = stop.string[stop.end() :]
        is_opening = any(language.opens(cue, rest) for cue in ("filler", "remember", "standing", "task"))
        is_opening |= stop[1].istitle() and stop[1].casefold() in language.words["stop"] - language.words["empty"]
        return "0" + stop[0][1:] if is_opening else stop[0]

    at, plain = 0, _LONE_LETTER.sub(unless_an_initial, unquoted(line))
    for sentence in sentences(plain):
        at = plain.index(sentence, at)
        yield line[at : at + len(sentence)]
        at += len(sentence)


@lru_cache(maxsize=256)
def unquoted(text: str) -> str:
    """The text at the same length, with what it quotes blanked out so that no cue is found there."""
    return _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)


def clause_spans(sentence: str, language: Language) -> list[tuple[int, int]]:
    """Clauses end at punctuation, and before a joining word."""
    plain = unquoted(sentence)
    cuts = [pause.span() for pause in re.finditer(_PAUSE, plain)]
    cuts += [(joint.start(), joint.start()) for joint in language.cues["joint"].finditer(plain)]
    cuts.sort()
    spans = zip([0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(sentence)], strict=True)
    return [(start, end) for start, end in spans if sentence[start:end].strip(PUNCTUATION)]


@lru_cache(maxsize=256)
def trimmed(text: str, language: Language) -> str:
    """Without the "oh, and" before it or the "thanks" after it."""
    text = _stripped(text)
    while filler := language.cues["filler"].match(text):
        text = _stripped(text[filler.end() :])
    return _stripped(language.cues["tail"].sub("", text))


def without(cue: str, text: str, language: Language) -> str:
    for found in reversed(list(language.cues[cue].finditer(unquoted(text)))):
        start, end = singled_out(found)
        head, tail = text[:start].rstrip(), text[end:].lstrip()
        text = head + " " * (language.spaced and not tail.startswith(",")) + tail
    return _stripped(text)


def singled_out(cue: re.Match[str]) -> tuple[int, int]:
    """The span of its group, where it has one."""
    return cue.span(cue.lastindex or 0)


def _stripped(text: str) -> str:
    """Keeps the marks that open `.env` and `--force`."""
    return re.sub(r"^(?:[\s,;:!—–，、；：。！…]|[.-]+(?=\s|$))+", "", text).rstrip(PUNCTUATION + "?？")
