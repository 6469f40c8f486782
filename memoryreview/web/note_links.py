"""Makes `[[name]]`, citations and links between notes lead somewhere in a rendered note."""

from urllib.parse import quote, urlencode

from django.urls import reverse
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from memoryreview.text.compiled import cited_name
from memoryreview.text.links import NAMED, WIKI_LINK, linked_name, resolve
from memoryreview.wiki.linking import FileLinks


def wiki_link(state: StateInline, silent: bool) -> bool:
    """An inline rule. It takes no part in a markdown link's label, where a link cannot stand."""
    if silent or state.linkLevel or not (found := WIKI_LINK.match(state.src, state.pos, state.posMax)):
        return False
    state.push("link_open", "a", 1).meta["target"] = NAMED + linked_name(found)
    state.push("text", "", 0).content = found["label"] or found[0][2:-2]
    state.push("link_close", "a", -1)
    state.pos = found.end()
    return True


def point(link: Token, store_id: str, links: FileLinks) -> None:
    """A dead link is marked, and leads nowhere."""
    written, _, fragment = str(link.attrs.get("href", "")).partition("#")
    target = link.meta.get("target") or resolve(links.path, written)
    if name := cited_name(written):
        link.attrs["href"] = f"{reverse('sources', args=[store_id])}?{urlencode({'name': name})}"
    elif target in links.resolved and links.resolved[target] is None:
        link.attrs = {"class": "dead", "title": "There is no such file."}
    elif target and not (path := links.resolved.get(target) or target).startswith(NAMED):
        link.attrs["href"] = reverse("files", args=[store_id]) + quote(path[1:]) + f"#{fragment}" * bool(fragment)
