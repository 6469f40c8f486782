"""Passages, sections and whole notes whose own end date has passed."""

import re
from collections.abc import Iterator
from datetime import date

from memoryreview.dreams.local.editing import changes
from memoryreview.dreams.local.memory import Page
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.tidying.calendar import is_relative, mentions
from memoryreview.dreams.local.tidying.expiry import Expiry, may_end
from memoryreview.dreams.local.tidying.lexicon import sieve
from memoryreview.dreams.local.tidying.relative_dates import Dating
from memoryreview.dreams.local.tidying.rewriting import (
    above,
    family,
    forgetting,
    lexicon_in,
    removal,
    rewritten,
    titled,
)
from memoryreview.review.drafts import Draft, FileChange, Kind, Quote
from memoryreview.text.passages import Form, Passage
from memoryreview.text.patch import Edit
from memoryreview.text.words import sentences

_HOOK = re.compile(r"\)\s*[—–:-]\s*(?P<text>.+)")
_END_FIELD = re.compile(r"\s*(?:expir(?:es|y)(?:[-_]?(?:at|on|date))?|valid[-_]?(?:until|through)|until):", re.I)


class Stale:
    """What has expired in one note."""

    def __init__(self, dating: Dating, index: MemoryIndex, today: date) -> None:
        self._page, self._dating, self._index, self._today = dating.page, dating, index, today
        self.taken: set[Passage] = set()

    def drafts(self) -> Iterator[Draft]:
        page = self._page
        if not page.passages or not (self._dating.texts or sieve("ending")(page.document.text)):
            return
        if (found := self._label_of_note()) and self._is_all_passing(page.passages) and self._index.can_lose(page):
            yield self._draft(page.passages, *found)
            return
        rests = {each: rest for each in page.passages if (rest := self._rest_of(each))}
        gone = {member for each, (rest, _) in rests.items() if not rest for member in self._going_with(each)}
        if len(gone) == len(page.passages) and self._index.can_lose(page):
            first = next(iter(rests))
            yield self._draft(page.passages, first.start, first.end, max(day for _, day in rests.values()))
            return
        for section, members in page.sections.items():
            yield from self._in_section(section, members, rests, gone)

    def _in_section(
        self, section: int, members: list[Passage], rests: dict[Passage, tuple[str, date]], gone: set[Passage]
    ) -> Iterator[Draft]:
        expired = [each for each in members if each in rests]
        if section >= 0 and (day := self._label(section, members[0])) and self._is_all_passing(members):
            yield self._draft(members, section, section + 1, day)
        elif gone.issuperset(members):
            yield self._draft(members, expired[0].start, expired[0].end, max(rests[each][1] for each in expired))
        for passage in expired:
            rest, day = rests[passage]
            if passage not in self.taken and (rest or passage in gone):
                going = [passage] if rest else self._going_with(passage)
                yield self._draft(going, passage.start, passage.end, day, rest)

    def _expiry(self, passage: Passage) -> Expiry:
        written = self._page.written[passage.start].at
        context = f"{self._page.stem.replace('_', ' ')} {above(self._page, passage)}"
        return Expiry(lexicon_in(self._page, passage), self._today, written and written.date(), context)

    def _rest_of(self, passage: Passage) -> tuple[str, date] | None:
        text = self._dating.text(passage)
        if passage.form not in (Form.PROSE, Form.BULLET) or not may_end(text):
            return None
        is_entry = self._page is self._index.page and "](" in text
        # A ticked or open box is a task, and a "Why:" tells how a rule came about.
        if is_entry or re.match(r"\[[ xX]\]|~~", text) or (passage.parent and passage.form is Form.PROSE):
            return None
        expiry = self._expiry(passage)
        found = None if expiry.is_bare(text) else expiry.rest_of(text)
        # What stays would be dated anew by the edit.
        return None if found and is_relative(found[0], expiry.lexicon) else found

    def _going_with(self, passage: Passage) -> list[Passage]:
        """The passage, what hangs under it and an "until then" after it; nothing if any of that is to outlast it."""
        members = family(self._page, passage)
        section = self._page.sections[passage.section]
        lexicon = lexicon_in(self._page, passage)
        for later in section[section.index(members[-1]) + 1 :]:
            if lexicon.cues["afterwards"].match(later.text):
                return []
            if not lexicon.has("meanwhile", later.text) or later.has_children:
                break
            members.append(later)
        return members if self._is_all_passing(members[1:]) else []

    def _is_all_passing(self, passages: list[Passage]) -> bool:
        return not any(self._expiry(each).outlasts(each.text) for each in passages)

    def _label(self, heading: int, first: Passage) -> date | None:
        """The end date of a whole section, from its heading or from a first line that gives nothing else."""
        title = self._page.document.headings[heading][1]
        if not (may_end(title) or may_end(first.text)):
            return None
        expiry = self._expiry(first)
        return expiry.ended(title) or (expiry.ended(first.text) if expiry.is_bare(first.text) else None)

    def _label_of_note(self) -> tuple[int, int, date] | None:
        """The lines that give the whole note an end date, and that date."""
        page = self._page
        front = page.document.bare_lines[: page.document.body_start]
        if not any(map(may_end, (*front, page.heading, page.passages[0].text, page.passages[-1].text))):
            return None
        expiry = self._expiry(page.passages[0])
        is_one_point = family(page, page.passages[0]) == page.passages and len(sentences(page.passages[0].text)) == 1
        for at, line in enumerate(front):
            value = line.partition(":")[2].strip(" \"'")
            if _END_FIELD.match(line) and (days := mentions(value, expiry.lexicon)) and expiry.has_passed(days[0]):
                return at, at + 1, days[0].day
            if is_one_point and line.startswith("description:") and (found := expiry.rest_of(value)) and not found[0]:
                return at, at + 1, found[1]
        if page.heading and (day := expiry.ended(page.heading)):
            return min(page.document.headings), min(page.document.headings) + 1, day
        for each in (page.passages[0], page.passages[-1]) if len(page.sections) == 1 else ():
            stands_alone = each is page.passages[0] or len(page.passages) == 2
            if stands_alone and expiry.is_bare(each.text) and (day := expiry.ended(each.text)):
                return each.start, each.end, day
        return None

    def _hooks(self, expired: Passage) -> Iterator[tuple[Page, Edit]]:
        """An index line that repeats the end date loses that part."""
        for holder, at in self._index.summaries(self._page):
            line = holder.document.bare_lines[at]
            if (hook := _HOOK.search(line)) and (found := self._expiry(expired).rest_of(hook["text"])):
                shorter = line[: hook.start("text")] + found[0] if found[0] else line[: hook.start() + 1]
                yield holder, Edit.of(holder.document, at, at + 1, [shorter])

    def _draft(self, going: list[Passage], start: int, end: int, day: date, rest: str = "") -> Draft:
        page = self._page
        is_first = not self.taken
        self.taken.update(going)
        quote = page.quote(start, end)
        deleted: tuple[FileChange, ...] = ()
        if rest:
            edits, effect = [(page, rewritten(page, going[0], rest))], "The rest of the passage stays."
        elif len(going) == len(page.passages) and self._index.can_lose(page):
            deleted, edits = (FileChange(page.path, None),), forgetting(page, self._index)
            effect = "The note says nothing else that lasts, so it goes with any index line."
        else:
            edits, effect = [(page, removal(page, going))], "An agent that reads it may still act on it."
        if not deleted and is_first:
            edits += self._hooks(going[0])
        return Draft(
            Kind.STALE,
            titled("Expired: {}", _claim(quote, going[0] if going[0].start == start else None)),
            f"It gives {day} as its end, and that has passed. {effect}",
            (*deleted, *changes(edits)),
            (quote,),
        )


def _claim(quote: Quote, passage: Passage | None) -> str:
    return passage.text if passage else quote.text.removeprefix("description:").strip("#-\"' ")
