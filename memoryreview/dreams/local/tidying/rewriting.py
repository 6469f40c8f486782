"""What the tidying analysers share: a passage's surroundings, the edits that change it, and a title made from it."""

from memoryreview.dreams.local.editing import cut, cut_section
from memoryreview.dreams.local.memory import Page
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.tidying.lexicon import Lexicon, lexicon_of
from memoryreview.text.links import unlinked
from memoryreview.text.passages import Passage
from memoryreview.text.patch import Edit
from memoryreview.text.secrets import mask
from memoryreview.text.words import shorten

TITLE_LENGTH = 100


def lexicon_in(page: Page, passage: Passage) -> Lexicon:
    return lexicon_of(passage.text, " ".join(page.document.bare_lines[max(0, passage.start - 4) : passage.end + 4]))


def above(page: Page, passage: Passage) -> str:
    """The headings and the lead-in that the passage is under."""
    return " ".join([*page.document.trails[passage.start], passage.parent.text if passage.parent else ""])


def family(page: Page, passage: Passage) -> list[Passage]:
    """The passage and all that hangs under it."""
    members = [passage]
    section = page.sections[passage.section]
    for later in section[section.index(passage) + 1 :] if passage.has_children else ():
        if later.parent not in members:
            break
        members.append(later)
    return members


def removal(page: Page, going: list[Passage]) -> Edit:
    """Takes out neighbouring passages, and a heading or lead-in that would be left bare."""
    section, lead_in = page.sections[going[0].section], going[0].parent
    if lead_in and lead_in.text.rstrip("*_ ").endswith((":", "：")) and family(page, lead_in)[1:] == going:
        going = [lead_in, *going]
    return cut_section(page, going) if going == section else cut(page, going[0].start, going[-1].end)


def forgetting(page: Page, index: MemoryIndex) -> list[tuple[Page, Edit]]:
    """Removes the index lines of a note that goes and leaves no heir."""
    index.note_listed(page)
    return index.forget(page, heir=page)


def rewritten(page: Page, passage: Passage, text: str) -> Edit:
    """The passage keeps its list marker."""
    marker = page.document.bare_lines[passage.start].removesuffix(passage.text.partition("\n")[0])
    return Edit.of(page.document, passage.start, passage.end, (marker + text).split("\n"))


def titled(pattern: str, text: str) -> str:
    claim = mask(unlinked(text)).replace("**", "").rstrip(" .。;；")
    return pattern.format(shorten(claim, TITLE_LENGTH - len(pattern.format(""))))
