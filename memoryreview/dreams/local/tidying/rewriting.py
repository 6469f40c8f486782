"""What the tidying analysers share: a passage's language, its new text as an edit, and a title made from it."""

from memoryreview.dreams.local.memory import Page
from memoryreview.dreams.local.tidying.lexicon import Lexicon, lexicon_of
from memoryreview.text.links import unlinked
from memoryreview.text.passages import Passage
from memoryreview.text.patch import Edit
from memoryreview.text.secrets import mask
from memoryreview.text.words import shorten

TITLE_LENGTH = 100


def lexicon_in(page: Page, passage: Passage) -> Lexicon:
    return lexicon_of(passage.text, " ".join(page.document.bare_lines[max(0, passage.start - 4) : passage.end + 4]))


def rewritten(page: Page, passage: Passage, text: str) -> Edit:
    """The passage keeps its list marker."""
    marker = page.document.bare_lines[passage.start].removesuffix(passage.text.partition("\n")[0])
    return Edit.of(page.document, passage.start, passage.end, (marker + text).split("\n"))


def titled(pattern: str, text: str) -> str:
    claim = mask(unlinked(text)).replace("**", "").rstrip(" .。;；")
    return pattern.format(shorten(claim, TITLE_LENGTH - len(pattern.format(""))))
