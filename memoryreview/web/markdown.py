"""Renders a note for reading: no raw HTML, no images, and links that stay within the store where they can."""

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from memoryreview.text.document import Document
from memoryreview.web.margin import Marks, mark_tokens
from memoryreview.web.note_links import point, wiki_link
from memoryreview.wiki.linking import FileLinks

_parser = MarkdownIt("js-default", {"breaks": True}).disable("image")
_parser.inline.ruler.before("link", "wiki_link", wiki_link)


def render_note(document: Document, store_id: str, links: FileLinks, marks: Marks | None = None) -> SafeString:
    tokens = _parser.parse("".join(document.lines[document.body_start :]))
    for token in (inner for block in tokens for inner in (block, *(block.children or ()))):
        token.attrs.pop("style", None)  # A table's alignment, which the content security policy would refuse.
        if token.type.startswith("heading_"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
        elif token.type == "link_open":
            token.attrs["rel"] = "noreferrer nofollow"
            point(token, store_id, links)
    mark_tokens(tokens, marks or {}, document.body_start)
    return SafeString(_parser.renderer.render(tokens, _parser.options, {}))
