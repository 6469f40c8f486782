"""Swaps the name, tool or place in a saved sentence for the one that a person gave."""

import re
from dataclasses import dataclass, replace

from memoryreview.dreams.local.language import ENGLISH, Language
from memoryreview.dreams.local.vocabulary import Terms, terms
from memoryreview.text.words import CODE, HAN, KATAKANA, SPACED_WORD, is_unspaced

_CAPITALISED = r"[A-ZÀ-ÞА-Я][\w'’-]*"
_LINK = r" (?:[&+]|of the|(?:van|von|de)(?: de[nr]?| l[aeo]s?)?|d[aiu]|del) "
# "Marsh & Fielding" is one name, and so is a closing "Leeds, England". Half of one must never stay behind.
_COMPOUND = (
    rf"{_CAPITALISED}(?:(?:{_LINK}{_CAPITALISED})+|(?<=\w), {_CAPITALISED}(?:(?:,| and)? {_CAPITALISED})*(?=\.?$))"
)
_TOKEN = re.compile(rf"{CODE.pattern}|(?<= ){_COMPOUND}|(?:(?<!\S)[-./~]+)?{SPACED_WORD}/?|[{KATAKANA}]+|[{HAN}]|\S")
LITERAL = re.compile(rf"{CODE.pattern}|(?<!\S)[.~]*/[\w./-]*\w")
"""Code and paths, which count letter for letter rather than by their words."""
_IDENTIFIER = re.compile(r"[`#@/_\d]|\w\.\w")


@dataclass(frozen=True)
class Phrase:
    """A run of words that only one of two sentences has."""

    start: int
    end: int
    text: str
    after: str
    """The word before it, which says what part it plays: "with", "in", "is"."""
    before: str
    """The word after it."""
    is_name: bool
    article: str
    """The "a" or "an" before it."""

    def can_replace(self, old: "Phrase") -> bool:
        """It names one thing of the same sort: "my downloads folder" is no rival to Loki."""
        if old.text[0].isdigit() and not self.is_name:
            return False
        if not any(map(str.isalpha, old.text)) and not any(map(str.isdigit, self.text)):
            return False  # Nor is Marta a rival to $200.
        return len(self.text.split()) <= (6 if self.is_name else len(old.text.split()) if old.is_name else 2)


def phrases(text: str, other: str, language: Language, known: Terms = frozenset()) -> list[Phrase]:
    shared = terms(other) | known
    tokens = list(_TOKEN.finditer(text))
    capitals_name = language.code != "de"  # German capitalises every noun.

    def is_name(at: int) -> bool:
        word = tokens[at][0]
        # Any word may open a sentence with a capital, so there it takes two.
        is_telling = at > 0 or (len(tokens) > 1 and tokens[1][0].istitle())
        if is_unspaced(word):
            return any(language.opens("honorific", text[token.end() :]) for token in tokens[at : at + 3])
        if language.has("weekday", word):
            return False
        if any(language.cues["honorific"].fullmatch(token[0]) for token in tokens[max(0, at - 1) : at + 1]):
            return True
        return bool(_IDENTIFIER.search(word)) or (is_telling and capitals_name and word != word.lower())

    def is_own(at: int) -> bool:
        word = tokens[at][0]
        if is_unspaced(word) or LITERAL.fullmatch(word):
            return word.strip("`") not in other and (word[0] == "`" or bool(terms(word)))
        if not terms(word):  # In "Una Reeve" and "Will Hart" it is no small word.
            is_first_name = at + 1 < len(tokens) and tokens[at + 1][0].istitle() and word.istitle() and is_name(at)
            return at > 0 and is_first_name and not terms(tokens[at + 1][0]) <= shared
        ends_name = at > 1 and word.istitle() and is_name(at) and runs and runs[-1][-1] == at - 1 and is_name(at - 1)
        return bool(ends_name or not terms(word) <= shared)

    runs: list[list[int]] = []
    for at in filter(is_own, range(len(tokens))):
        last = runs[-1][-1] if runs else -9
        # One small word may stand inside a name: "Dr Lee at Harbour Dental".
        bridged = at - last == 2 and is_name(at) and tokens[at - 1][0].isalpha() and not terms(tokens[at - 1][0])
        if (at - last == 1 or bridged) and is_name(at) == is_name(last):
            runs[-1].append(at)
        else:
            runs.append([at])
    found = []
    for first, *rest in runs:
        start, end = tokens[first].start(), tokens[max([first, *rest])].end()
        before = [token[0].casefold() for token in tokens[:first] if token[0].casefold() not in language.words["empty"]]
        after = tokens[first - 1][0].casefold() if first else ""
        article = after if after in ("a", "an") and language is ENGLISH else ""
        if after in language.words["empty"] - language.words["copulas"]:
            after = before[-1] if before else ""
        following = "".join(text[end:].casefold().split()[:1]).rstrip(".,。")
        found.append(Phrase(start, end, text[start:end], after, following, is_name(first), article))
    return found


def swap_name(saved: str, said: str, context: Terms, rejected: Terms, language: Language, sure: bool) -> str | None:
    """`sure` is for a person who plainly disputes the sentence: then the two need not be built alike."""
    old, new = phrases(saved, said, language), phrases(said, saved, language, context)
    old = [phrase for phrase in old if not language.has("weekday", phrase.text)]
    names = [phrase for phrase in old if phrase.is_name]
    new = [phrase for phrase in new if phrase.is_name] or [each for each in new if not language.has("state", each.text)]
    if named := [narrowed(phrase, rejected) for phrase in old if terms(phrase.text) & rejected]:
        pairs = [(place, phrase) for place in named for phrase in new if len(new) == 1 or place.after == phrase.after]
    else:
        places = names if names and new and new[0].is_name else old
        pairs = [(place, phrase) for place in places for phrase in new if _same_part(place, phrase, language, sure)]
        pairs = [pair for pair in pairs if pair[0].is_name] or pairs
        if sure and not pairs:
            pairs = [(_last_word(place), each) for place in old for each in new if _qualify_alike(place, each)]
        is_only_name = len(names) == len(new) == 1 and (new[0].is_name or new[0].text.istitle())
        if not pairs and is_only_name and (sure or _are_of_a_kind(names[0].text, new[0].text)):
            pairs = [(names[0], new[0])]
    return swapped(saved, *pairs[0]) if len(pairs) == 1 and pairs[0][1].can_replace(pairs[0][0]) else None


def swapped(saved: str, place: Phrase, phrase: Phrase) -> str:
    text = phrase.text
    if saved[: place.start].count("`") % 2:
        text = text.strip("`")
    elif CODE.fullmatch(place.text) and "`" not in text:
        text = f"`{text}`"
    head, tail, words = saved[: place.start], saved[place.end :], text.split()
    if place.article and phrase.article:
        head = re.sub(r"\b([Aa])n? $", rf"\g<1>{phrase.article[1:]} ", head)
    # "just test" in place of the "make" of `make test` brings its own "test".
    for count in range(1, len(words)):
        head = head.removesuffix(" ".join(words[:count]) + " ")
        tail = re.sub(rf"^ {re.escape(' '.join(words[-count:]))}(?![\w-])", "", tail)
    return head + text + tail


def narrowed(phrase: Phrase, rejected: Terms) -> Phrase:
    """Of `npm run dev` only npm goes, but a first name takes the surname with it."""
    hits = [word for word in re.finditer(SPACED_WORD, phrase.text) if terms(word[0]) & rejected]
    is_one_person = phrase.text.istitle() and not re.search("[,&+]", phrase.text)
    if not hits or is_one_person or terms(phrase.text) <= rejected:
        return phrase
    start, end = hits[0].start(), hits[-1].end()
    return replace(phrase, start=phrase.start + start, end=phrase.start + end, text=phrase.text[start:end])


def _are_of_a_kind(old: str, new: str) -> bool:
    """Two commands, two paths or two full names."""
    is_full_name = all(name.istitle() and name.count(" ") == 1 for name in (old, new))
    return is_full_name or (old[0] == new[0] and old[0] in "`/~")


def _qualify_alike(old: Phrase, new: Phrase) -> bool:
    """As in "oat milk" and "soy milk"."""
    return old.before == new.before and bool(terms(old.before)) and " " not in new.text


def _last_word(phrase: Phrase) -> Phrase:
    word = phrase.text.split()[-1]
    return replace(phrase, start=phrase.end - len(word), text=word)


def _same_part(old: Phrase, new: Phrase, language: Language, sure: bool) -> bool:
    if not old.after or old.after != new.after:
        return False
    if old.text.startswith("`") and not new.is_name:
        return False
    if old.after in language.words["copulas"]:
        return sure or (old.is_name and new.is_name)
    is_same_slot = not language.spaced and old.before == new.before != ""  # No capital marks a name there.
    return sure or is_same_slot or old.is_name or new.is_name or (old.text.istitle() and new.text.istitle())
