"""What people asserted in earnest in the unread part of a session."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from memoryreview.dreams.local.language import Language, language_of
from memoryreview.dreams.local.speech import PUNCTUATION, clause_spans, own_sentences, trimmed, unquoted
from memoryreview.dreams.local.vocabulary import terms
from memoryreview.dreams.snapshot import Transcript
from memoryreview.review.drafts import Quote
from memoryreview.text.secrets import MASK, find_secrets
from memoryreview.transcripts.conversation import Turn

_EYE_ROLL = re.compile("[🙄🙃😒🤡]")
_NOTE_WRITTEN = re.compile(r"memor(?:y|ies)[/\\]([^\s\"']+\.md)")
_REQUESTS = ("remember", "standing")
_ASKS = ("?", "？")
_RETRACTION_REACH = 3
_BRIEF_LENGTH = 600
_REPLY_LENGTH = 600


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    text: str
    """One sentence, verbatim."""
    language: Language
    session_id: str
    position: int
    at: datetime | None
    asked_to_keep: bool
    """The request to remember it stands in a neighbouring sentence."""
    in_brief: bool
    """It is part of a long task description, where "always" and "never" are about the task."""
    disputes: bool
    """Its message says that the agent has something wrong."""
    reply_to: str
    """The end of what the agent said just before."""
    saved_to: frozenset[str]
    """The names of the notes that the agent wrote in answer."""

    @property
    def quote(self) -> Quote:
        return Quote(self.text, self.session_id, self.position)

    def precedes(self, timestamp: float | None) -> bool:
        return bool(timestamp and self.at and self.at.timestamp() < timestamp)

    @property
    def when(self) -> str:
        return f"On {self.at.day} {self.at:%b %Y}" if self.at else "In a session"


def statements(transcript: Transcript) -> list[Statement]:
    found: list[Statement] = []
    spoken: list[int] = []
    for position in range(transcript.unread_from, len(transcript.turns)):
        turn = transcript.turns[position]
        if turn.role != "user":
            continue
        spoken.append(position)
        language = language_of(turn.content)
        own = list(own_sentences(turn.content, language))
        plain = [unquoted(sentence) for sentence in own]
        if any(language.has("sarcasm", sentence) or _EYE_ROLL.search(sentence) for sentence in plain):
            continue
        if language.opens("second_thought", turn.content) and not _reply_to(transcript.turns, position).endswith(_ASKS):
            while found and found[-1].position in spoken[-2:]:
                found.pop()
        retractions = [at for at, sentence in enumerate(plain) if language.has("retraction", sentence)]
        if retractions:
            is_about_this_turn = len(terms(" ".join(own[: retractions[0]]))) > 3
            while found and not is_about_this_turn and found[-1].position in spoken[-_RETRACTION_REACH:]:
                found.pop()
            own = own[retractions[-1] :]
        found += _asserted(_joined(own, turn.content, language), language, transcript, position)
    return found


def _joined(own: list[str], message: str, language: Language) -> list[str]:
    """Joins what only makes sense together: "We dropped Jira. It's Linear now." and "Round up. Except refunds."."""
    joined: list[str] = []
    for sentence in own:
        pairs = (above + gap + sentence for above in joined[-1:] for gap in (" ", ""))
        both = next((pair for pair in pairs if pair in message), "")
        if both and _completes(unquoted(sentence), unquoted(joined[-1]), language):
            joined[-1] = both
        else:
            joined.append(sentence)
    return joined


def _completes(sentence: str, above: str, language: Language) -> bool:
    if not above.endswith((".", "。", "!")) or sentence.endswith(_ASKS):
        return False
    if language.opens("proviso", sentence):
        return not (language.has("one_off", sentence) or language.has("soon", sentence))
    rejects = [
        language.has("rejection", text) for text in (above.rstrip(PUNCTUATION) + ",", sentence.rstrip(PUNCTUATION))
    ]
    offers = language.has("change", sentence) or language.opens("choice", sentence)
    offers |= language.has("change", above) and not language.opens("task", sentence)
    return rejects == [True, False] and offers and not language.has("one_off", sentence)


def _asserted(own: list[str], language: Language, transcript: Transcript, position: int) -> Iterator[Statement]:
    turn = transcript.turns[position]
    plain = [trimmed(unquoted(sentence), language) for sentence in own]
    bare_requests = {at for at, sentence in enumerate(plain) if _is_only(_REQUESTS, sentence, language)}
    list_from = next((at for at, text in enumerate(own) if text.endswith((":", "："))), len(own))
    if list_from < len(own) and not any(language.has(cue, plain[list_from]) for cue in _REQUESTS):
        list_from = len(own)
    disputes = any(language.has("denial", unquoted(sentence)) for sentence in own)
    for at, sentence in enumerate(own):
        if language.opens("hypothetical", plain[at]):
            return
        sentence = _up_to_hedge(sentence, language)
        is_waived = at + 1 < len(own) and _is_only(("one_off",), plain[at + 1], language)
        is_premise = at + 1 < len(own) and _asks_what_would_follow(plain[at + 1], language)
        if at == list_from or is_waived or is_premise or not _is_assertion(sentence, own[at], language):
            continue
        yield Statement(
            sentence,
            language,
            transcript.id,
            position,
            turn.timestamp,
            asked_to_keep=at > list_from or at + 1 in bare_requests or (at == 1 and 0 in bare_requests),
            in_brief=len(turn.content) > _BRIEF_LENGTH,
            disputes=disputes,
            reply_to=_reply_to(transcript.turns, position),
            saved_to=_saved_to(transcript.turns, position),
        )


def _asks_what_would_follow(sentence: str, language: Language) -> bool:
    """It makes a supposition of the sentence before: "We close at seven. What would that cost?"."""
    return language.opens("question", sentence) and language.has("hypothetical", sentence)


def _is_only(cues: tuple[str, ...], sentence: str, language: Language) -> bool:
    return any(language.has(cue, sentence) and not terms(language.cues[cue].sub("", sentence)) for cue in cues)


def _up_to_hedge(sentence: str, language: Language) -> str:
    """In "never use X, it might break Y" only the reason is hedged. In "it is X now, I think" everything is."""
    hedges = (language.cues[cue].search(unquoted(sentence)) for cue in ("hypothetical", "reported"))
    if (first := min((hedge.start() for hedge in hedges if hedge), default=None)) is None:
        return sentence
    start, end = next((span for span in clause_spans(sentence, language) if first < span[1]), (0, 0))
    return sentence[:start].rstrip(PUNCTUATION) if len(terms(sentence[start:end])) > 2 else ""


def _is_assertion(sentence: str, whole: str, language: Language) -> bool:
    plain = trimmed(unquoted(whole), language)
    # "Can you remember that ...?" is a request, but "remember the outage?" is not.
    is_polite = language.opens("question", plain) or language.has("tail", unquoted(whole).rstrip("?？"))
    is_polite_request = is_polite and any(language.opens(cue, plain) for cue in ("remember", "standing", "rule"))
    asks = bool(re.search(r"[?？]\W*$|¿", unquoted(whole)))
    asks |= any(language.opens("question", plain[start:end]) for start, end in clause_spans(plain, language)[:1])
    return bool(terms(sentence)) and (is_polite_request or not asks) and not (MASK in whole or find_secrets(whole))


def _reply_to(turns: Sequence[Turn], position: int) -> str:
    above = next((turn for turn in reversed(turns[max(0, position - 3) : position]) if turn.role != "tool"), None)
    return above.content[-_REPLY_LENGTH:] if above and above.role == "assistant" else ""


def _saved_to(turns: Sequence[Turn], position: int) -> frozenset[str]:
    names: set[str] = set()
    for at in range(position + 1, len(turns)):
        turn = turns[at]
        if turn.role == "user":
            break
        if turn.name.lower() in ("write", "edit", "multiedit") and not turn.is_error:
            path = turn.input.get("file_path") if isinstance(turn.input, dict) else turn.input
            names.update(_NOTE_WRITTEN.findall(str(path)[:1000]))
    return frozenset(names)
