"""Follows every link as someone limited to one folder, in a store whose history crosses that folder's edge."""

import html
import re
from urllib.parse import urljoin, urlsplit

from django.urls import resolve

from memoryreview.review.decide import decide
from memoryreview.review.drafts import Quote
from memoryreview.review.models import Verdict
from memoryreview.stores.commit import commit
from memoryreview.stores.models import Cause
from memoryreview.stores.writes import Write
from tests.support.cast import apply_accepted, client_of, converse, put, suggest
from tests.web.test_pages import url


def cross_the_edge(owner):
    """Whatever belongs outside /team/ holds the word "hush"."""
    texts = {"/team/a.md": "a\n", "/team/leaves.md": "b\n", "/hush/comes.md": "hush\n", "/hush/b.md": "[[a]] hush\n"}
    heads = {version.path: version.sha256 for version in put(owner, texts).versions}
    moves = {"/hush/comes.md": ("c\n", "/team/came.md"), "/team/leaves.md": ("b\nhush\n", "/hush/left.md")}
    commit(owner, [Write(path, heads[path], *move) for path, move in moves.items()], Cause.EDIT)
    session = converse(owner, ("user", "hush, it is so"), ("assistant", "hush"), name="hush")
    quotes = (Quote("it is so", session.id),)
    theirs = suggest(owner, {"/team/came.md": "c\nso\n"}, quotes=quotes)
    both = suggest(owner, {"/team/a.md": "a\nso\n", "/hush/b.md": "[[a]]\n"}, "hush", reason="hush", quotes=quotes)
    for proposal, comment in ((theirs, ""), (both, "hush")):
        decide(owner, proposal.id, Verdict.ACCEPT, shown=proposal.shown, comment=comment)
    apply_accepted(owner)
    suggest(owner, {"/team/a.md": "A\nso\n"}, "hush", quotes=(Quote("hush", path="/hush/left.md"),))
    suggest(owner, {"/team/came.md": "C\nso\n"}, quotes=quotes)
    put(owner, {"/hush/left.md": None})


def test_no_link_leads_outside_the_folder_or_to_a_refusal(owner, member):
    cross_the_edge(owner)
    client, seen, faults = client_of(member("owner", "/team/")), set(), {}
    waiting = ["/", url(owner, "compare") + "?from=2020-01-01", url(owner, "history-search") + "?q=b"]
    while waiting:
        if (address := waiting.pop()) in seen:
            continue
        seen.add(address)
        answer = client.get(address, follow=True)
        text = answer.getvalue().decode(errors="replace")
        if answer.status_code != 200 or "hush" in text:
            faults[address] = answer.status_code, re.findall(".{0,80}hush.{0,40}", text)[:1]
        links = (urljoin(address, html.unescape(link)) for link in re.findall(r'<a [^>]*href="([^"#]+)', text))
        waiting += (link for link in links if link.startswith("/stores/"))
    assert faults == {}
    reached = {resolve(urlsplit(address).path).url_name for address in seen}
    assert {"blame", "receipt", "version", "revert-proposal", "redact"} <= reached
