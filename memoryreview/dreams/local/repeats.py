"""Finds the passages that another passage already says, through hash keys rather than by comparing pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from rapidfuzz.distance import Postfix, Prefix

from memoryreview.dreams.local.language import language_of
from memoryreview.dreams.local.memory import Page, Sentence
from memoryreview.dreams.local.speech import clause_spans
from memoryreview.dreams.local.subjects import same_subject
from memoryreview.dreams.local.vocabulary import ordered_terms, terms, verbs_of, wording
from memoryreview.text.passages import Form, Passage
from memoryreview.text.words import CODE, sentences

Wording = tuple[str, ...]
_OPENING = 3
_MIN_TERMS = 3
_LONGEST_AGENT = 3
_RIVALS = 8
_LONGEST = 3000


def repeats(pages: Sequence[Page]) -> dict[Passage, tuple[Page, Sentence]]:
    """For each passage that can go, its note and the copy that stays. Earlier pages keep their copy."""
    about = {each: terms(each.text) for each in _with_common_keys(pages)}
    # What says more comes first, and so is kept.
    candidates = sorted(about, key=lambda each: (_can_go(each.passage), -len(wording(each.text))))
    kept: defaultdict[int, list[Sentence]] = defaultdict(list)
    found = {}
    for candidate in candidates:
        keys = [key for sentence in sentences(candidate.text) for key in _keys(sentence)]
        rivals = [rival for key in keys[:2] if key in kept for rival in kept[key][-_RIVALS:]]
        rivals = [rival for rival in rivals if about[candidate] <= about[rival]]
        keeper = next((rival for rival in rivals if _repeats(candidate, rival)), None)
        if keeper:
            found[candidate.passage] = (candidate.page, keeper)
        else:
            for key in keys:
                kept[key].append(candidate)
    return found


def _with_common_keys(pages: Sequence[Page]) -> list[Sentence]:
    """Leaves out the many passages that are like no other."""
    everything = [
        (page, passage, tuple(key for sentence in sentences(passage.text) for key in _keys(sentence)))
        for page in pages
        for passage in page.passages
        if passage.form in (Form.PROSE, Form.BULLET, Form.STEP) and len(passage.text) <= _LONGEST
    ]
    counts = Counter(chain.from_iterable(keys for _, _, keys in everything))
    return [
        Sentence(page, passage, passage.text)
        for page, passage, keys in everything
        if sum(map(counts.__getitem__, keys)) > len(keys)
    ]


def _can_go(passage: Passage) -> bool:
    """A step holds its place in a sequence, and a "Why:" its place under a rule."""
    is_explanation = passage.form is Form.PROSE and passage.parent is not None
    return passage.form is not Form.STEP and not passage.has_children and not is_explanation


def _keys(sentence: str) -> tuple[int, int]:
    """One finds a sentence in another order, the other a sentence that goes on."""
    stems = ordered_terms(sentence)
    return hash(frozenset(stems)), hash(tuple(stems[:_OPENING]))


def _repeats(candidate: Sentence, keeper: Sentence) -> bool:
    return (
        _can_go(candidate.passage)
        and len(terms(candidate.text)) >= _MIN_TERMS
        and all(_is_said(sentence, keeper.text) for sentence in sentences(candidate.text))
        and all(code.strip("`") in keeper.text for code in CODE.findall(candidate.text))
        and same_subject(candidate.page, candidate.passage, keeper.page, keeper.passage)
    )


def _is_said(sentence: str, text: str) -> bool:
    mine = list(_readings(sentence))
    return any(_says_the_same(one, other) for said in _assertions(text) for other in _readings(said) for one in mine)


def _readings(sentence: str) -> Iterator[Wording]:
    """Its wording, and for "forms are signed by Ana" also that of "sign forms by Ana" and "Ana signs forms"."""
    yield wording(sentence)
    if not (parts := language_of(sentence).cues["passive"].match(sentence)):
        return
    rest = parts["rest"].split()
    for verb in verbs_of(parts["verb"]):
        act = f"{parts['adverb'] or ''} {verb} {parts['object']}"
        yield wording(" ".join([act, *rest]))
        for end in range(2, _LONGEST_AGENT + 2) if rest[:1] == ["by"] else ():
            yield wording(" ".join([*rest[1:end], act, *rest[end:]]))


def _assertions(text: str) -> Iterator[str]:
    """Each sentence, and each opening of one that the rest adds to rather than narrows."""
    language = language_of(text)
    for sentence in sentences(text):
        yield sentence
        for start, _ in clause_spans(sentence, language)[1:]:
            if not language.opens("restriction", sentence[start:]):
                yield sentence[:start]


def _says_the_same(one: Wording, other: Wording) -> bool:
    """The same words, with at most one phrase moved. Two that trade places, as in "A calls B", change the meaning."""
    if len(one) != len(other):
        return False
    head = Prefix.similarity(one, other)
    end = len(one) - Postfix.similarity(one[head:], other[head:])
    one, other = one[head:end], other[head:end]
    return not one or (len(one) > 2 and any(one[at:] + one[:at] == other for at in range(1, len(one))))
