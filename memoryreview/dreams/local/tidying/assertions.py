"""Reads a statement as an answer (a value, a name, a yes or a no), and tells whether two answers exclude each other."""

import re
from dataclasses import dataclass
from functools import cached_property

from memoryreview.dreams.local.memory import Page
from memoryreview.dreams.local.tidying.calendar import mentions, prose
from memoryreview.dreams.local.tidying.gist import choices, gist, ordered_gist
from memoryreview.dreams.local.tidying.lexicon import Lexicon, all_terms, any_language
from memoryreview.dreams.local.tidying.pieces import Piece
from memoryreview.dreams.local.values import Value, values
from memoryreview.dreams.local.vocabulary import NOT, Terms, is_negated, terms, wording
from memoryreview.text.passages import Passage

_CLOCK = re.compile(r"(\d\d?)(?:[:.](\d\d))? ?([ap]m)?", re.I)
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


@dataclass(frozen=True)
class Answer:
    kind: str
    text: str
    meaning: frozenset[str]
    """Equal for two spellings of one value."""


@dataclass(eq=False)
class Assertion:
    page: Page
    passage: Passage
    piece: Piece
    lexicon: Lexicon

    @cached_property
    def text(self) -> str:
        """Without emphasis, and without the reason that it gives."""
        return self.lexicon.cues["reason"].split(self.piece.text.replace("**", ""))[0].strip(" ,，、")

    @cached_property
    def is_plain(self) -> bool:
        """A claim about the present, with no exception beside it."""
        plain, has = prose(self.text), self.lexicon.has
        sentence = prose(self.passage.text[slice(*self.piece.sentence)])
        is_hedged = has("unsettled", plain) or has("past", plain) or has("exception", sentence) or has("leaning", plain)
        return not is_hedged and not re.search(r"[?？]|~~|^\[[ xX]\]|[:：]$", sentence)

    @cached_property
    def naming(self) -> tuple[Terms, Answer] | None:
        """Where it ends in the name of the one owner, default or place: what is named, and the name."""
        found = self.lexicon.cues["naming"].fullmatch(self.text)
        if not found or self._values:
            return None
        if terms(found["subject"]).isdisjoint(all_terms("unique")) and not any_language("sole").search(self.text):
            return None
        name = found["name"]
        is_name = name != name.lower() or not name.isalpha() or self.lexicon.has("setting", found["subject"])
        return (gist(found["subject"]), Answer("name", name, terms(name))) if is_name or not name.isascii() else None

    @cached_property
    def about(self) -> Terms:
        return self.naming[0] if self.naming else gist(self.text)

    @cached_property
    def negations(self) -> int:
        opposed = len(terms(self.text) & all_terms("opposing"))
        if self.lexicon.language.spaced:
            return wording(self.text).count(NOT) + opposed
        return int(is_negated(self.text) or bool(opposed))

    @cached_property
    def answers(self) -> list[Answer]:
        if self.naming:
            return [self.naming[1]]
        dates = mentions(self.text, self.lexicon)
        found = [
            Answer("date", self.text[each.start : each.end], _day(each.day.isoformat(), each.has_year))
            for each in dates
        ]
        for value in self._values:
            if not any(each.start < value.end and value.start < each.end for each in dates):
                found.append(self._answer(value))
        for word in re.findall(r"\w+", self.text):
            found += [Answer("choice", word, terms(word)) for term in terms(word) if term in choices()]
        return sorted(found, key=lambda answer: answer.kind)

    @cached_property
    def _values(self) -> tuple[Value, ...]:
        return values(self.text, self.lexicon.language)

    def _answer(self, value: Value) -> Answer:
        text, lexicon = value.text, self.lexicon
        if value.kind == "time" and (clock := _CLOCK.fullmatch(text)):
            return Answer("number", text, frozenset({f"{int(clock[1]) % 12}", f":{clock[2]}"} - {":None", ":00"}))
        if value.kind == "weekday":
            days = lexicon.language.cues["weekday"].findall(text)
            return Answer("weekday", text, frozenset(str(lexicon.place("weekday", day) or day) for day in days))
        if value.kind in ("number", "money", "percent", "ordinal") and not value.is_range:
            figure = _FIGURE.search(text)
            word = "".join(lexicon.language.cues["number"].findall(f"{text} ")[:1])
            amount = re.sub(r"[.,](?=\d{3}\b)|[.,]0+$", "", figure[0]) if figure else str(lexicon.place("count", word))
            unit = text[figure.end() if figure else len(word) :].strip()
            if (scale := lexicon.scale(unit)) and amount.isdecimal():
                amount = str(int(amount) * scale)
            return Answer("measure" if value.has_unit else "number", text, frozenset({amount}))
        return Answer("number" if value.kind == "time" else value.kind, text, value.key)

    def names_its_subject(self, answer: Answer) -> bool:
        """The value picks out what is spoken of, as in "Room 4 has a screen" and "On Mondays it opens late"."""
        before, _, after = self.text.partition(answer.text)
        if answer.kind == "choice":
            return not before or bool(self.lexicon.cues["predicate"].search(after))
        if not self.lexicon.language.spaced:
            return not gist(before) or bool(self.lexicon.cues["predicate"].match(after.lstrip()))
        follows_noun = bool(gist(" ".join(before.split()[-1:]))) and not before.rstrip().endswith(":")
        is_label = follows_noun and (len(gist(before)) < 2 and len(after.split()) > 2)
        return (
            bool(gist(after))
            and (not terms(before) or is_label or bool(self.lexicon.cues["predicate"].match(after.lstrip())))
        ) or after.startswith(":")


def _day(iso: str, has_year: bool) -> frozenset[str]:
    return frozenset({iso[5:], iso[:4]} if has_year else {iso[5:]})


def difference(one: Assertion, other: Assertion) -> tuple[str, str] | None:
    """The two values that exclude each other; both empty where one allows what the other forbids."""
    if not (one.is_plain and other.is_plain) or _qualifiers(one) != _qualifiers(other):
        return None
    if [each.kind for each in one.answers] != [each.kind for each in other.answers]:
        return None
    pairs = zip(one.answers, other.answers, strict=True)
    apart = [(mine, theirs) for mine, theirs in pairs if mine.meaning != theirs.meaning]
    if not _in_same_order(one, other):
        return None
    if not apart:
        return ("", "") if _are_opposed(one, other) else None
    mine, theirs = apart[0]
    if len(apart) > 1 or mine.meaning <= theirs.meaning or theirs.meaning <= mine.meaning:
        return None
    if one.lexicon.has("waiver", one.text) != other.lexicon.has("waiver", other.text):
        return None  # What a thing needs is not what it holds or takes.
    for side, answer in ((one, mine), (other, theirs)):
        has = side.lexicon.has
        if (
            has("several", side.text)
            or side.names_its_subject(answer)
            or (side.negations and not has("bound", side.text))
        ):
            return None
    return mine.text, theirs.text


def _qualifiers(side: Assertion) -> tuple[Terms, list[bool]]:
    words = frozenset(found[0].lower().split()[-1] for found in side.lexicon.cues["qualifier"].finditer(side.text))
    return words, [side.lexicon.has(cue, side.text) for cue in ("ceiling", "keeping", "interval")]


def _in_same_order(one: Assertion, other: Assertion) -> bool:
    """Copying from A to B is not copying from B to A."""
    if one.naming or not (one.lexicon.has("direction", one.text) and other.lexicon.has("direction", other.text)):
        return True
    shared = one.about & other.about
    mine, theirs = ([term for term in ordered_gist(side.text) if term in shared] for side in (one, other))
    return mine == theirs


def _are_opposed(one: Assertion, other: Assertion) -> bool:
    yes, no = sorted((one, other), key=lambda side: side.negations)
    is_left_open = no.lexicon.has("waiver", no.text) and yes.lexicon.has("permission", yes.text)
    return no.negations == yes.negations + 1 and not is_left_open
