"""The check without a model: support needs the same words, and corrections are the local engine's."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace

from memoryreview.dreams.local.claims import claims
from memoryreview.dreams.local.corrections import Corrections
from memoryreview.dreams.local.memory import Memory, Sentence
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.statements import Statement
from memoryreview.dreams.local.vocabulary import Terms, figures, in_scopes, is_negated, share, terms
from memoryreview.review.drafts import Draft, Quote
from memoryreview.text.passages import Passage
from memoryreview.text.words import sentences
from memoryreview.trust.check.hearing import Heard
from memoryreview.trust.check.likeness import Difference, difference, says

_NEAR = 0.4


class Rules:
    """Hears statements from the oldest to the newest, so that the latest word on a sentence stands."""

    def __init__(self, memory: Memory, index: MemoryIndex, heard: Heard, paths: Collection[str]) -> None:
        self._memory, self._index, self._heard, self._paths = memory, index, heard, paths
        self._support: defaultdict[Passage, dict[str, Statement]] = defaultdict(dict)
        self._rivals: dict[Statement, list[tuple[Sentence, Difference]]] = {}

    def hear(self, statement: Statement) -> None:
        said, language = statement.text, statement.language
        near = [each for each in self._memory.about(terms(said)) if self._index.is_current(each)]
        near = [each for each in near if share(terms(each.text), terms(said)) >= _NEAR]
        alike = [each for each in near if says(said, each.text, each.context, language)]
        agreeing = [each for each in alike if self._is_meant(statement, each, near)]
        for sentence in agreeing:
            self._support[sentence.passage][sentence.text] = statement
        for sentence in () if agreeing else near:
            if differs := difference(said, sentence.text, sentence.context, language):
                self._rivals.setdefault(statement, []).append((sentence, differs))
                if differs is not Difference.NAME:
                    self._support[sentence.passage].pop(sentence.text, None)

    def _is_meant(self, statement: Statement, sentence: Sentence, near: Iterable[Sentence]) -> bool:
        """The same words mean other things under "Staging", under "Never do this", or in another customer's file."""
        page, passage, language = sentence.page, sentence.passage, statement.language
        message = self._heard.messages[statement.session_id, statement.position]
        around, after = terms(f"{message.reply_to} {message.text}"), message.text.partition(statement.text)[2]
        above = [*page.document.trails[passage.start][-1:], passage.parent.text if passage.parent else ""]
        is_turned = any(is_negated(text) and not text.endswith((".", "。")) for text in above)
        if is_turned or any(language.has("denial", later) for later in sentences(after)[:1]):
            return False
        if in_scopes(sentence.context) - around - terms(sentence.text):
            return False
        others = [each.context for each in near if each.passage is not passage and _form(each) == _form(sentence)]
        if language.opens("dangling", sentence.text) and not self._support[passage]:
            others.append(Terms())
        return all(around & (sentence.context - other) or sentence.context == other for other in others)

    def support(self, passage: Passage) -> list[Quote]:
        """Empty unless each of its sentences was said."""
        found = self._support.get(passage, {})
        wanted = [passage.text] if passage.text in found else sentences(passage.text)
        return list(dict.fromkeys(found[text].quote for text in wanted)) if found.keys() >= set(wanted) else []

    def corrections(
        self, said: Iterable[Statement], is_source: Callable[[Statement, Sentence], bool]
    ) -> Iterator[Draft]:
        """Call it after hearing them all."""
        corrections = Corrections(self._memory, self._index)
        for statement in said:
            stressed = self._stressed(statement, is_source)
            corrections.hear(stressed, claims(stressed))
        return (draft for draft in corrections.drafts() if any(quote.path in self._paths for quote in draft.quotes))

    def _stressed(self, statement: Statement, is_source: Callable[[Statement, Sentence], bool]) -> Statement:
        """A dream heeds only what announces a change. What a note was copied from is stated plainly."""
        rivals = self._rivals.get(statement, ())
        if not rivals or statement.language.opens("task", statement.text):
            return statement
        # Another name may as well be a second fact, unless the note was made from these words and from no others.
        kinds = {
            differs
            for sentence, differs in rivals
            if differs is not Difference.NAME
            or (is_source(statement, sentence) and sentence.text not in self._support[sentence.passage])
        }
        disputes = statement.disputes or bool(kinds - {Difference.VALUE})
        return replace(statement, asked_to_keep=True, disputes=disputes) if kinds else statement


def _form(sentence: Sentence) -> Terms:
    return terms(sentence.text) - figures(terms(sentence.text))
