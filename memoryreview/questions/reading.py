"""What an agent would read for a question within a budget. It is the same for every way, and never sees the facts."""

import math
import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heapify, heappop
from itertools import pairwise

from memoryreview.dreams.local.vocabulary import Terms, in_scopes, ordered_terms, terms
from memoryreview.questions.facts import Wording
from memoryreview.text.document import Document
from memoryreview.text.words import sentences, shorten

PIECE_CHARACTERS = 400
_LABEL_CHARACTERS = 160
_GAP = " […] "
_BLOCK_END = re.compile(r"\n[ \t]*\n|\n(?=[ \t]*(?:[-*+•|]|\d{1,3}[.)]) )")
_IN_NAMES = re.compile(r"/|\.[a-z]{2,4}\b")
# BM25's usual constants.
_K1, _B = 1.2, 0.75


class Text(Wording):
    """A note, a source document or a session."""

    def __init__(self, name: str, body: str) -> None:
        super().__init__(body)
        self.name = name

    @cached_property
    def terms(self) -> Terms:
        return frozenset(self.words)

    @cached_property
    def words(self) -> list[str]:
        return labelled_terms(self.name, self.body)

    @cached_property
    def sections(self) -> list[tuple[str, str]]:
        """Each part between two headings, labelled with the text's name and the headings above it."""
        document = Document.parse(self.body)
        found = []
        for start, end in pairwise(sorted({0, *document.headings, len(document.lines)})):
            trail, body = document.trails[start], document.bare_lines[start + (start in document.headings) : end]
            is_parent = end < len(document.lines) and len(document.trails[end]) > len(trail)
            if any(map(str.strip, body)) or not is_parent:
                label = " › ".join(shorten(part, _LABEL_CHARACTERS) for part in (self.name, *trail))
                found.append((label, "\n".join(body)))
        return found

    @cached_property
    def pieces(self) -> list["Piece"]:
        return [Piece(self, label, run) for label, body in self.sections for run in _runs(body)]


@dataclass(eq=False)
class Piece:
    source: Text
    label: str
    text: str

    @property
    def shown(self) -> str:
        return f"{self.label}\n{self.text}"

    @cached_property
    def words(self) -> list[str]:
        return labelled_terms(self.label, self.text)


def labelled_terms(label: str, text: str = "") -> list[str]:
    """A file's name counts as the words in it, not as one path."""
    return ordered_terms(f"{_IN_NAMES.sub(' ', label)} {text}")


def statements(body: str) -> Iterator[str]:
    """Sentences, list items and table rows. Only one that is longer than a piece is cut elsewhere."""
    for block in _BLOCK_END.split(body):
        for sentence in sentences(" ".join(block.split())):
            if len(sentence) <= 2 * PIECE_CHARACTERS:
                yield sentence
            else:
                yield from textwrap.wrap(sentence, PIECE_CHARACTERS, break_on_hyphens=False)


def _runs(body: str) -> Iterator[str]:
    """Pieces of about one size, so that neither prose nor lists gain by their form."""
    run = ""
    for statement in statements(body):
        if run and len(run) + len(statement) >= PIECE_CHARACTERS:
            yield run
            run = ""
        run = f"{run}\n{statement}" if run else statement
    yield run


def subjects(question: str) -> Terms:
    """Whom or what a question is about: the first word of each name in it, and words such as "staging"."""
    words = question.split()
    # The first word has a capital whatever it is.
    is_name = [bool(at and word.lstrip("\"'“(")[:1].isupper()) for at, word in enumerate(words)]
    firsts = [word for at, word in enumerate(words) if is_name[at] and not is_name[at - 1]]
    return terms(" ".join(firsts)) | in_scopes(terms(question))


class _Ranking:
    """BM25. It counts only the terms that will be asked for, so a large store takes little memory."""

    def __init__(self, wanted: Terms) -> None:
        self._wanted = wanted
        self._lengths: list[int] = []
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)

    def add(self, words: Sequence[str]) -> None:
        for term, count in Counter(filter(self._wanted.__contains__, words)).items():
            self._counts[term][len(self._lengths)] = count
        self._lengths.append(len(words))

    @cached_property
    def _dampers(self) -> list[float]:
        usual = sum(self._lengths) / len(self._lengths)
        return [_K1 * (1 - _B + _B * length / usual) for length in self._lengths]

    def scores(self, asked: Terms) -> dict[int, float]:
        found: dict[int, float] = defaultdict(float)
        for counts in filter(None, map(self._counts.get, sorted(asked))):
            rarity = math.log(1 + (len(self._lengths) - len(counts) + 0.5) / (len(counts) + 0.5))
            dampers = self._dampers
            for at, count in counts.items():
                found[at] += rarity * count / (count + dampers[at])
        return found


class Shelf:
    """Texts, indexed for the questions that will be asked."""

    def __init__(self, texts: Sequence[Text], questions: Iterable[str]) -> None:
        self.texts = texts
        wanted = frozenset(term for question in questions for term in terms(question))
        self._by_piece, self._by_text = _Ranking(wanted), _Ranking(wanted)
        self._pieces: list[Piece] = []
        self._places: list[range] = []
        for text in texts:
            self._by_text.add(text.words)
            self._places.append(range(len(self._pieces), len(self._pieces) + len(text.pieces)))
            self._pieces += text.pieces
            for piece in text.pieces:
                self._by_piece.add(piece.words)

    def read(self, question: str, budget: int) -> list[Piece]:
        """The best pieces, joined under their labels. Labels count against the budget, and the last piece is cut."""
        taken: dict[int, str] = {}
        labels: set[tuple[Text, str]] = set()
        for at in self._ranked(terms(question)):
            piece = self._pieces[at]
            budget -= len(_GAP) if (piece.source, piece.label) in labels else len(piece.label) + 1
            if budget <= 0:
                break
            labels.add((piece.source, piece.label))
            fits = len(piece.text) <= budget
            taken[at] = piece.text if fits else piece.text[: max(piece.text.rfind(" ", 0, budget + 1), 0)]
            budget -= len(piece.text)
        return list(self._joined(taken))

    def _ranked(self, asked: Terms) -> Iterator[int]:
        """A piece gains its text's score too, because a clause seldom repeats whose contract it is in."""
        own = self._by_piece.scores(asked)
        texts = self._by_text.scores(asked)
        heapify(waiting := [(-score - own.get(at, 0), at) for n, score in texts.items() for at in self._places[n]])
        return (heappop(waiting)[1] for _ in range(len(waiting)))

    def _joined(self, taken: dict[int, str]) -> Iterator[Piece]:
        sections = defaultdict(list)
        for at in taken:
            sections[self._pieces[at].source, self._pieces[at].label].append(at)
        for (source, label), places in sections.items():
            first, *rest = sorted(places)
            text = taken[first] + "".join(("\n" if at - 1 in taken else _GAP) + taken[at] for at in rest)
            yield Piece(source, label, text)
