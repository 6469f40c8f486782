"""Saved sentences that a person's later words show to be wrong."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from memoryreview.dreams.local.claims import Claim
from memoryreview.dreams.local.editing import changes
from memoryreview.dreams.local.leftovers import differing, with_leftover_marked
from memoryreview.dreams.local.memory import Memory, Page, Sentence
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.revision import Revision, revise
from memoryreview.dreams.local.speech import clause_spans, without
from memoryreview.dreams.local.statements import Statement
from memoryreview.dreams.local.subjects import same_subject
from memoryreview.dreams.local.tables import revise_row
from memoryreview.dreams.local.vocabulary import is_negated, terms, wording
from memoryreview.review.drafts import Draft, Kind
from memoryreview.text.passages import Form, Passage
from memoryreview.text.patch import Edit
from memoryreview.text.words import WORD, is_unspaced, shorten

_LONGEST_SENTENCE = 1000
_UNKNOWN_ORDER = "It is not known whether the note or this conversation came first. Check which one is current."


@dataclass
class _Amendment:
    text: str
    sources: list[Statement] = field(default_factory=list)


class Corrections:
    """Hears statements from the oldest to the newest, so that the latest word on a sentence stands."""

    def __init__(self, memory: Memory, index: MemoryIndex) -> None:
        self._memory, self._index = memory, index
        self._amended: dict[Sentence, _Amendment] = {}
        self._latest: set[Sentence] = set()

    def hear(self, statement: Statement, claims: Iterable[Claim]) -> bool:
        """True where the statement is about something saved, and so is no new fact."""
        self._take_back(statement)
        is_about_memory = False
        changed: set[Sentence] = set()
        # In "it is not Monday any more, it is Friday" the new value says more than the denial.
        for claim in sorted(claims, key=lambda claim: claim.denies):
            for sentence, revision in self._addressed(claim):
                is_about_memory = True
                if not statement.precedes(sentence.written) and not (claim.is_afterthought and sentence in changed):
                    amendment = self._amended.setdefault(sentence, _Amendment(sentence.text))
                    if revision.text != amendment.text:
                        amendment.text = revision.text
                        amendment.sources.append(statement)
                        changed.add(sentence)
        self._latest = changed or self._latest
        return is_about_memory

    def _take_back(self, statement: Statement) -> None:
        """As in "hang on, it's still Tuesdays", which says nothing that the sentence did not."""
        text, language = statement.text, statement.language
        if not (self._latest and language.has("unchanged", text)):
            return
        clauses = (text[start:end] for start, end in clause_spans(text, language))
        for clause in (each for each in clauses if language.has("unchanged", each) and not is_negated(each)):
            said = terms(without("unchanged", clause, language))
            for sentence in self._latest:
                amendment = self._amended[sentence]
                is_same_talk = amendment.sources[-1].session_id == statement.session_id
                if is_same_talk and said - terms(amendment.text) and said <= terms(sentence.text):
                    amendment.text = sentence.text

    def _addressed(self, claim: Claim) -> list[tuple[Sentence, Revision]]:
        """The sentence that fits best, with its copies. Where two different ones fit as well, neither."""
        found = [
            (sentence, revision)
            for sentence in self._memory.about(terms(claim.clause) | claim.rejected | claim.borrowed)
            if self._index.is_current(sentence) and len(sentence.text) <= _LONGEST_SENTENCE
            if (revision := self._revision(sentence, claim))
        ]
        if not found:
            return []
        best, best_revision = max(found, key=lambda pair: pair[1].fit)
        copies = [pair for pair in found if pair[0] is best or _is_copy(pair[0], best)]
        is_tied = any(pair[1].fit > best_revision.fit - 0.1 for pair in found if pair not in copies)
        return [] if is_tied else copies

    def _revision(self, sentence: Sentence, claim: Claim) -> Revision | None:
        saved = self._amended[sentence].text if sentence in self._amended else sentence.text
        header = sentence.passage.parent
        if sentence.passage.form is not Form.ROW:
            return revise(saved, sentence.context, claim)
        if header is None or header.form is not Form.ROW:
            return None
        return revise(saved, sentence.context, claim) or revise_row(saved, header.text, sentence.context, claim)

    def drafts(self) -> Iterator[Draft]:
        """One for each passage and the copies corrected with it, since two drafts cannot share a line."""
        groups: defaultdict[object, list[Sentence]] = defaultdict(list)
        group_of: dict[Passage, object] = {}
        for sentence, amendment in self._amended.items():
            if amendment.text != sentence.text:
                summaries = (page.document.bare_lines[at] for page, at in self._index.summaries(sentence.page))
                is_summed_up = any(_carried_over(line, sentence.text, amendment.text) != line for line in summaries)
                key = sentence.page if is_summed_up else (amendment.sources[-1], wording(sentence.text))
                groups[group_of.setdefault(sentence.passage, key)].append(sentence)
        return map(self._draft, groups.values())

    def _draft(self, sentences: list[Sentence]) -> Draft:
        lines: dict[tuple[Page, int], str] = {}
        edits: list[tuple[Page, Edit]] = []
        for passage, page in {sentence.passage: sentence.page for sentence in sentences}.items():
            text = "\n".join(page.document.bare_lines[passage.start : passage.end])
            for sentence in (sentence for sentence in sentences if sentence.passage is passage):
                new, source = self._amended[sentence].text, self._amended[sentence].sources[-1]
                marked = with_leftover_marked(sentence.text, new, source.text, source.language)
                text = text.replace(sentence.text, marked, 1)
                for summary_page, at in self._index.summaries(page):
                    line = lines.get((summary_page, at), summary_page.document.bare_lines[at])
                    if (revised := _carried_over(line, sentence.text, new)) != line:
                        lines[summary_page, at] = revised
            edits.append((page, Edit.of(page.document, passage.start, passage.end, text.split("\n"))))
        edits += [(page, Edit.of(page.document, at, at + 1, [line])) for (page, at), line in lines.items()]

        first, amendment = sentences[0], self._amended[sentences[0]]
        latest = amendment.sources[-1]
        old, new = _difference(first.text, amendment.text)
        reason = (
            f"{latest.when} the user said “{shorten(new, 60)}”, but {first.page.path} still says “{shorten(old, 60)}”."
        )
        if not old or not new:
            reason = f"{latest.when} the user said the opposite of what {first.page.path} still says."
        if len(amendment.sources) > 1:
            reason += " They changed it more than once; this is their latest word."
        if len({frozenset(wording(each.text)) for each in sentences}) > 1:
            reason += " A second correction touches the same lines."
        if lines:
            reason += " The note's summary repeats it and changes too."
        sources = dict.fromkeys(source for sentence in sentences for source in self._amended[sentence].sources[::-1])
        saved = dict.fromkeys(each.quote for each in sentences)
        return Draft(
            Kind.CORRECTION,
            shorten(amendment.text.replace("**", "").strip("| .。").replace(" | ", ", "), 100),
            reason,
            changes(edits),
            (*(source.quote for source in sources), *saved),
            warnings=() if latest.at and first.written else (_UNKNOWN_ORDER,),
        )


def _is_copy(one: Sentence, other: Sentence) -> bool:
    is_alike = sorted(wording(one.text)) == sorted(wording(other.text))
    return is_alike and same_subject(one.page, one.passage, other.page, other.passage)


def _difference(before: str, after: str) -> tuple[str, str]:
    """The whole words that differ."""
    old, new = differing(before, after)
    return before[slice(*old)], after[slice(*new)]


def _carried_over(summary: str, before: str, after: str) -> str:
    """Makes the same swaps in a description or an index hook that repeats the sentence, or a part of it."""
    head, mark, hook = summary.partition(")" if "](" in summary else ":")
    for old, new in _swaps(before, after):
        is_repeat = old and terms(old) <= terms(hook) and terms(hook) & (terms(before) - terms(old))
        if is_repeat and new and hook.count(old) == 1:
            hook = hook.replace(old, new)
    return head + mark + hook


def _swaps(before: str, after: str) -> list[tuple[str, str]]:
    """Word for word where as many words come as go, since a summary may hold the day and not the hour."""
    old, new = _difference(before, after)
    olds, news = WORD.findall(old), WORD.findall(new)
    pairs = [pair for pair in zip(olds, news, strict=False) if pair[0] != pair[1]]
    is_aligned = len(pairs) < len(olds) == len(news) and {a for a, _ in pairs}.isdisjoint(b for _, b in pairs)
    return pairs if is_aligned and not is_unspaced(old) else [(old, new)]
