"""Saved lines that say "yesterday", which means another day each time that they are read."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property

from memoryreview.dreams.local.editing import changes
from memoryreview.dreams.local.memory import Page
from memoryreview.dreams.local.tidying.calendar import absolute, mentions
from memoryreview.dreams.local.tidying.lexicon import sieve
from memoryreview.dreams.local.tidying.rewriting import above, lexicon_in, rewritten, titled
from memoryreview.review.drafts import Draft, Kind
from memoryreview.text import frontmatter
from memoryreview.text.passages import Form, Passage
from memoryreview.text.secrets import MASK, mask
from memoryreview.text.words import sentences

# A stamp dates the last write, which says little about one line of a note that has grown longer than this.
_ONE_SITTING = 20
_SHOWN = 10
_DATED_ENTRY = re.compile(r"[\W_]*(?:\w+\W+)?\d{4}-\d\d-\d\d\W{0,3}(?:[:：—–-]|$)")


class Dating:
    """The passages of one note that can be given their dates, and how each then reads."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.texts: dict[Passage, str] = {}
        if not (any(each.exact for each in page.written) and sieve("relative")(page.document.text)):
            return
        for passage in page.passages:
            if sieve("relative")(passage.text) and (text := self._dated(passage)) != passage.text:
                self.texts[passage] = text

    def text(self, passage: Passage) -> str:
        return self.texts.get(passage, passage.text)

    @cached_property
    def _stamp(self) -> datetime | None:
        return frontmatter.modified(self.page.document.text)

    @cached_property
    def _has_grown(self) -> bool:
        body = self.page.document.bare_lines[self.page.document.body_start :]
        return len(self.page.passages) > _ONE_SITTING or any(map(_DATED_ENTRY.match, body))

    def _dated(self, passage: Passage) -> str:
        written, *others = self.page.written[passage.start : passage.end]
        if passage.form is Form.VERBATIM or not (written.exact and written.at) or set(others) - {written}:
            return passage.text
        if self._has_grown and written.at == self._stamp:
            return passage.text
        text = absolute(passage.text, written.at, lexicon_in(self.page, passage))
        return text if text != passage.text and self._is_from(written.at, passage) else passage.text

    def _is_from(self, moment: datetime, passage: Passage) -> bool:
        """Nothing suggests that the words are older than the line, or are not about any one day."""
        # A line that has lost its secret dates from that edit.
        if MASK in mask(passage.text):
            return False
        lexicon, context = lexicon_in(self.page, passage), above(self.page, passage)
        own = mentions(f"{self.page.path} {context} {passage.text}", lexicon)
        return not any(each.has_year and each.day < moment.date() for each in own) and not lexicon.has(
            "wording", context
        )

    def drafts(self, besides: set[Passage]) -> Iterator[Draft]:
        """One for the note."""
        page, passages = self.page, [each for each in self.texts if each not in besides]
        if not passages:
            return
        moments = sorted({at for each in passages if (at := page.written[each.start].at)})
        days = " and ".join(dict.fromkeys(at.date().isoformat() for at in moments[:_SHOWN]))
        source = "The note's stamp says that it was last written" if self._stamp in moments else "This was written"
        changed = next(each for each in sentences(self.texts[passages[0]]) if each not in passages[0].text)
        yield Draft(
            Kind.DATE,
            titled("Give the date: {}", changed),
            f"{source} on {days}. Read on a later day, a relative date points to the wrong time.",
            changes((page, rewritten(page, each, self.texts[each])) for each in passages),
            tuple(page.quote(each.start, each.end) for each in passages[:_SHOWN]),
        )
