"""Calls that fail the same way in several sessions, with the fix that worked each time."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from rapidfuzz.distance import Postfix

from memoryreview.dreams.local.calls import ANY, Call, Effect, Words, in_general, only_asks, session_count, shape, tally
from memoryreview.dreams.local.filing import Filing
from memoryreview.dreams.local.vocabulary import Terms, figures, share, terms
from memoryreview.dreams.snapshot import Transcript
from memoryreview.review.drafts import Draft, Kind, Quote
from memoryreview.text.words import WORD, shorten

_SESSIONS = 2
_REACH = 5
"""How many calls after a failure its fix may come."""
_FAULT = re.compile(r"^.*(?:error|exception|fatal|denied|invalid|not found|cannot|refused|failed).*$", re.I | re.M)
_ERROR_NAME = re.compile(r"\b(?:[A-Z][a-z]+){2,4}(?=:)|\bE(?!RR)[A-Z]{4,12}\b")
_DECLINED = re.compile(r"user (?:doesn't want|rejected|declined|denied)|interrupted by user", re.I)
_TESTS_FAIL = re.compile(r"\d+ (?:tests? )?fail(?:ed|ing|ures?)|AssertionError|^FAIL", re.M)
# These change what a command shows or which part of it runs, and so mend nothing.
_ASIDE = re.compile(r"-(?:[vqxs]+|-(?:verbose|quiet|silent|debug|tb=\w+))")
_NARROWS = re.compile(r"-(?:[kmt]|-(?:lf|last-failed|deselect|ignore|grep|dry-run|collect-only|fix))")
_KEEPS_HISTORY = re.compile(r"git (?!lfs|submodule)")
_PASSING = re.compile(r"time(?:d )?out|\b(?:429|50[234])\b|rate.?limit|temporar|try again|ECONNRESET", re.I)
_UNKNOWN = re.compile(r"missing script|no rule to make|unknown (?:sub)?command|no such (?:task|command)|deprecat", re.I)


@dataclass(frozen=True)
class _Recovery:
    failure: Call
    error: Quote
    fix: Call
    is_preparation: bool
    """The fix is another command, after which the failed one worked unchanged."""

    @property
    def symptom(self) -> Terms:
        return terms(self.error.text) - figures(terms(self.error.text)) or terms(self.error.text)


class Mistakes:
    """Hears sessions from the oldest to the newest."""

    def __init__(self) -> None:
        self._by_fix: defaultdict[tuple[str, ...], list[_Recovery]] = defaultdict(list)
        self._fails_still: dict[Words, bool] = {}

    def hear(self, transcript: Transcript, calls: Sequence[Call]) -> None:
        acts = [call for call in calls if call.effect is not Effect.LOOKS]
        for at, call in enumerate(acts):
            if call.failed or call.words in self._fails_still:
                self._fails_still[call.words] = call.failed
            if not (call.failed and call.words):
                continue
            output = transcript.turns[call.quote.position or 0].content
            is_fault = output.strip() and not _DECLINED.search(output, 0, 200)
            if is_fault and (found := _fix(call, acts[at + 1 : at + 1 + _REACH], output[-2000:])):
                fix, is_preparation, key = found
                error = replace(call.quote, text=_telling_line(output))
                self._by_fix[(call.program, *key)].append(_Recovery(call, error, fix, is_preparation))

    def drafts(self, filing: Filing) -> Iterator[Draft]:
        for recoveries in sorted(self._by_fix.values(), key=len, reverse=True):
            last = recoveries[-1]
            alike = [each for each in recoveries if share(last.symptom, each.symptom) >= 0.5]
            is_over = not last.is_preparation and not self._fails_still[last.failure.words]
            is_news = any(each.fix.is_unread for each in alike)
            if is_news and not is_over and session_count([each.failure for each in alike]) >= _SESSIONS:
                yield from _draft(alike, filing)


def _telling_line(output: str) -> str:
    faults: list[str] = _FAULT.findall(output.strip()[-1000:])
    return (faults or output.strip().splitlines())[-1].strip()[:200]


def _fix(failure: Call, later: Sequence[Call], output: str) -> tuple[Call, bool, Words] | None:
    """The call that helped, whether it only prepared the way, and what it has in common with the same fix elsewhere."""
    between: list[Call] = []
    for call in later:
        if call.effect is Effect.EDITS:
            return None
        if call.failed:
            continue
        if call.words == failure.words:
            is_evident = len(between) == 1 and not _PASSING.search(output)
            return (between[0], True, ("after", between[0].name)) if is_evident else None
        is_retried = any(each.words == failure.words and not each.failed for each in later)
        if is_retried and call.name == failure.name:
            return None  # It worked as it was, too.
        if not is_retried and (change := _change(failure, call, output)):
            return call, False, change
        if not (only_asks(call.name) or _KEEPS_HISTORY.match(call.name)):
            between.append(call)
    return None


def _change(failure: Call, success: Call, output: str) -> Words:
    """How a second try differs from the first, leaving out the task's own values. Empty if it is no second try."""
    before, after = ([word for word in call.words if not _ASIDE.fullmatch(word)] for call in (failure, success))
    kept = len(set(before) & set(after))
    is_alike = 2 * kept >= len(set(before)) or before[2:] == after[2:] != []  # `pip install x`, `uv add x`
    if not is_alike or (failure.name != success.name and kept < len(set(before)) - 2):
        return ()
    is_other_job = failure.program == success.program and failure.name != success.name and kept < len(set(before))
    if is_other_job and not _UNKNOWN.search(output):
        return ()
    # Whatever is run after a failing test or an outage tends to work, so there only a new setting counts.
    is_doubtful = _TESTS_FAIL.search(output) or _PASSING.search(output)
    found: list[str] = []
    for step, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        old, new = before[start:end], after[new_start:new_end]
        options = [word.partition("=")[0] for word in new if word[0] == "-" or "=" in word]
        if step == "equal":
            continue
        if is_doubtful and (any(map(_NARROWS.fullmatch, options)) or not (options or end == 0)):
            return ()
        if len(old) == len(new):
            found += map(_rewrite, old, new)
        else:
            found += options or new or [f"without {word}" for word in old if word[0] == "-" or "=" in word]
    return tuple(sorted(found)) if all(found) else ()


def _rewrite(old: str, new: str) -> str:
    """Empty for a slip of the fingers or of the working directory, from which nothing can be learned."""
    name, mark, value = old.rpartition("=")
    if mark and new.startswith(name + mark):
        return name + mark + _rewrite(value, new[len(name) + 1 :])
    if (old.isalpha() and sorted(old) == sorted(new)) or (new.startswith("/") and new.endswith(old)):
        return ""
    if old[:1] in ("'", '"') and old[1:-1] and old[1:-1] in new:
        return shape(new.replace(old[1:-1], ANY))
    if old and old in new:
        return new.replace(old, ANY)
    if new.isdigit() and re.sub(r"\D", "", old) == new:
        return "digits only"
    return shape(new) if shape(old) != shape(new) else new


def _without_shared_numbers(failed: Words, fixed: Words) -> tuple[Words, Words]:
    """Where only the start of a number changed, that start is the lesson: `0…` and `+44…`."""
    pairs = []
    for old, new in zip(failed, fixed, strict=False):
        shared = re.search(r"\d{5,}$", old[len(old) - Postfix.similarity(old, new) :]) if old not in new else None
        pairs.append((old.replace(shared[0], ANY), new.replace(shared[0], ANY)) if shared else (old, new))
    olds, news = zip(*pairs, strict=True)
    return olds + failed[len(pairs) :], news + fixed[len(pairs) :]


def _draft(recoveries: list[_Recovery], filing: Filing) -> Iterator[Draft]:
    last, failures = recoveries[-1], [each.failure for each in recoveries]
    tries = [_without_shared_numbers(each.failure.words, each.fix.words) for each in recoveries]
    failed, fixed = (in_general(examples) for examples in zip(*tries, strict=True))
    telling = [word for word in fixed.split() if word not in failed.split() and word != ANY]
    if WORD.findall(failed) == WORD.findall(fixed) and not telling:  # Only an example shows the difference.
        failed, fixed = " ".join(last.failure.words), " ".join(last.fix.words)
        telling = [word.partition("=")[0] for word in last.fix.words if "=" in word]
    if filing.has([last.failure.program, *telling]):
        return
    # Of a tool's output only the name of the error is kept: the rest could be anyone's words.
    names = [name for name in _ERROR_NAME.findall(last.error.text) if all(name in r.error.text for r in recoveries)]
    wording = filing.language.phrases["preparation" if last.is_preparation else "mistake"]
    line = wording.format(failed=failed, fixed=fixed) + "".join(f" (`{name}`)" for name in names[-1:])
    changes, warnings = filing.file(fixed, line, filing.language, "project")
    reason = f"`{failed}` failed the same way {tally(failures)}, and each time `{fixed}` put it right."
    quotes = [quote for each in recoveries[:-4:-1] for quote in (each.error, each.fix.quote) if quote.text]
    yield Draft(Kind.MISTAKE, shorten(line, 100), reason, changes, tuple(quotes), warnings=warnings)
