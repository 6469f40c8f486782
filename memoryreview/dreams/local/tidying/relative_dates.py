"""Saved lines that say "yesterday", which means another day each time that they are read."""

import re
from collections.abc import Iterator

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
_DATED_ENTRY = re.compile(r"^[\W_]*(?:\w+\W+)?\d{4}-\d\d-\d\d\W{0,3}(?:[:：—–-]|$)", re.MULTILINE)


class Dating:
    """The passages of one note that can be given their dates, and how each then reads."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.texts: dict[Passage, str] = {}
        self._stamp = None
        if not (any(each.exact for each in page.written) and sieve("relative")(page.document.text)):
            return
        self._stamp = frontmatter.modified(page.document.text)
        self._has_grown = len(page.passages) > _ONE_SITTING or bool(_DATED_ENTRY.search(page.document.text))
        for passage in page.passages:
            if sieve("relative")(passage.text) and (text := self._dated(passage)) != passage.text:
                self.texts[passage] = text

    def text(self, passage: Passage) -> str:
        return self.texts.get(passage, passage.text)

    def _dated(self, passage: Passage) -> str:
        written, *others = self.page.written[passage.start : passage.end]
        # A line that has lost its secret dates from that edit, not from when it was said.
        has_secret = MASK in mask(passage.text)
        if passage.form is Form.VERBATIM or has_secret or any(other != written for other in others):
            return passage.text
        if not (written.exact and written.at) or (written.at == self._stamp and self._has_grown):
            return passage.text
        lexicon = lexicon_in(self.page, passage)
        context = above(self.page, passage)
        own = mentions(f"{self.page.path} {context} {passage.text}", lexicon)
        if any(each.has_year and each.day < written.at.date() for each in own) or lexicon.has("wording", context):
            return passage.text
        return absolute(passage.text, written.at, lexicon)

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
