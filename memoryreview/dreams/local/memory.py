"""The store as the analysers see it: notes in passages and sentences, with a way to find those about a thing."""

import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, groupby

from memoryreview.dreams.local.vocabulary import Terms, figures, is_negated, ordered_terms, share, terms
from memoryreview.dreams.snapshot import Note
from memoryreview.review.drafts import Quote
from memoryreview.text import frontmatter
from memoryreview.text.passages import Form, Passage, passages
from memoryreview.text.paths import INDEX_PATH
from memoryreview.text.words import sentence_spans

# A search reads a bounded number of sentences, so that its cost does not grow with the store.
_RAREST_TERMS = 8
_SENTENCES_PER_TERM = 300
_MATCHES = 20


class Page:
    """A note, read."""

    def __init__(self, note: Note) -> None:
        self.path, self.document, self.written = note.path, note.document, note.written
        self.stem = posixpath.splitext(posixpath.basename(note.path))[0]
        self.is_markdown = note.path.lower().endswith((".md", ".markdown"))
        is_text = self.is_markdown or note.path.lower().endswith(".txt") or "." not in posixpath.basename(note.path)
        self.fields = frontmatter.fields(note.document)
        self.passages = passages(note.document) if is_text else []

    @cached_property
    def heading(self) -> str:
        """The heading that the whole note is under, if there is one."""
        headings = self.document.headings
        if not headings or (self.passages and self.passages[0].section < 0):
            return ""
        (level, title), *others = headings.values()
        return title if all(other > level for other, _ in others) else ""

    @cached_property
    def title(self) -> str:
        return self.heading or self.fields.get("name") or self.stem

    @cached_property
    def topic(self) -> Terms:
        return terms(f"{posixpath.splitext(self.path)[0]} {self.title} {self.fields.get('name', '')}")

    @cached_property
    def sections(self) -> dict[int, list[Passage]]:
        """The passages by the line of their heading."""
        return {section: list(members) for section, members in groupby(self.passages, lambda each: each.section)}

    def context(self, passage: Passage) -> Terms:
        """What the passage is about without saying so: its file, its headings and what it hangs under."""
        above = [*self.document.trails[passage.start], passage.parent.text if passage.parent else ""]
        return self.topic | terms(" ".join(above))

    def quote(self, start: int, end: int) -> Quote:
        return Quote("".join(self.document.lines[start:end]).strip(), path=self.path)


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    page: Page
    passage: Passage
    text: str

    @property
    def context(self) -> Terms:
        return self.page.context(self.passage)

    @property
    def quote(self) -> Quote:
        return self.page.quote(self.passage.start, self.passage.end)

    @property
    def written(self) -> float | None:
        """When its passage last changed, as a timestamp."""
        lines = self.page.written[self.passage.start : self.passage.end]
        return max((line.at.timestamp() for line in lines if line.at), default=None)


class Memory:
    def __init__(self, unseen: frozenset[str] = frozenset()) -> None:
        self.unseen = unseen
        """Paths of files that are there, but could not be read."""
        self.pages: dict[str, Page] = {}
        self._sentences: defaultdict[str, list[Sentence]] = defaultdict(list)
        self._topics: defaultdict[str, list[Page]] = defaultdict(list)
        self._subjects: set[str] = set()
        self._taken = {path.casefold() for path in (*unseen, INDEX_PATH)}

    def add(self, note: Note) -> None:
        page = self.pages[note.path] = Page(note)
        self._taken.add(note.path.casefold())
        for term in page.topic | terms(page.fields.get("description", "")):
            self._topics[term].append(page)
        for section, members in page.sections.items():
            heading = ordered_terms(page.document.headings[section][1]) if section >= 0 else []
            self._subjects.update(heading)
            for sentence in _sentences(page, members):
                for term in {*ordered_terms(sentence.text), *heading}:
                    self._sentences[term].append(sentence)

    def has_file(self, path: str) -> bool:
        return path in self.pages or path in self.unseen

    def new_path(self, stem: str, joiner: str = "-") -> str:
        """One that no file has, in any letter case, and that no other draft of this dream was given."""
        paths = (f"/{stem}{f'{joiner}{number}' * (number > 1)}.md" for number in count(1))
        path = next(path for path in paths if path.casefold() not in self._taken)
        self._taken.add(path.casefold())
        return path

    def weight(self, term: str) -> float:
        """Higher for rarer terms."""
        return 1 / math.log2(1 + max(1, len(self._sentences.get(term, ()))))

    def about(self, wanted: Terms) -> list[Sentence]:
        """The sentences that share most with `wanted`, best first."""
        known = sorted((len(self._sentences[term]), term) for term in wanted if term in self._sentences)
        hits: Counter[Sentence] = Counter()
        for _, term in known[:_RAREST_TERMS]:
            hits.update(self._sentences[term][:_SENTENCES_PER_TERM])
        return [sentence for sentence, _ in hits.most_common(_MATCHES)]

    def named_for(self, wanted: Terms) -> list[Page]:
        """The notes whose path, title or description shares most with `wanted`."""
        hits = Counter(page for term in sorted(wanted) for page in self._topics.get(term, [])[:_SENTENCES_PER_TERM])
        return [page for page, _ in hits.most_common(_MATCHES)]

    def saying(self, claim: str, besides: Passage | None = None) -> Sentence | None:
        """A sentence whose passage already says what `claim` says, in much the same words."""
        wanted = terms(claim)
        names = terms(" ".join(word for word in claim.split()[1:] if word != word.lower()))
        essential = figures(wanted) | names | (wanted & self._subjects)
        for sentence in self.about(wanted):
            said = terms(sentence.passage.text) | sentence.context
            # Words that only the claim has are a reason or an aside. Where both have their own, they may disagree.
            enough = 0.6 if terms(sentence.text) <= wanted else 0.8
            if (
                sentence.passage is not besides
                and share(wanted, said) >= enough
                and essential <= said
                and is_negated(claim) in (is_negated(sentence.text), is_negated(sentence.passage.text))
            ):
                return sentence
        return None


def _sentences(page: Page, members: list[Passage]) -> Iterator[Sentence]:
    for passage in members:
        if passage.form is Form.ROW:
            yield Sentence(page, passage, passage.text)
        elif passage.form is not Form.VERBATIM:
            for start, end in sentence_spans(passage.text):
                yield Sentence(page, passage, passage.text[start:end])
