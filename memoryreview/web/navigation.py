"""The two rows of tabs above a store's pages."""

from typing import NamedTuple

from django.urls import reverse

from memoryreview.stores.access import Access, Right


class Tab(NamedTuple):
    label: str
    pages: str
    """URL names. It leads to the first, and stands for them all."""
    right: Right | None = None
    """Needed on the whole store."""


_SECTIONS = {
    "Overview": [Tab("Overview", "store import upload")],
    "Review": [Tab("Review", "review proposal apply redo")],
    "Outside review": [Tab("Outside review", "outside")],
    "Memory": [
        Tab("Files", "files file edit-file new-file version blame restore-version"),
        Tab("Trust", "trust check"),
        Tab("Map", "map"),
        Tab("Deleted", "deleted"),
    ],
    "Sources": [
        Tab("Sessions", "sessions session withdraw", Right.TRANSCRIPTS),
        Tab("Documents", "sources source", Right.TRANSCRIPTS),
    ],
    "Dreams": [
        Tab("Dreams", "dreams dream dream-settings allow-model rewrite", Right.READ),
        Tab("Questions", "questions question question-run", Right.READ),
    ],
    "History": [
        Tab("Timeline", "history receipt revert-changeset revert-proposal"),
        Tab("Search", "history-search"),
        Tab("The past", "past restore-store"),
        Tab("Compare", "compare"),
        Tab("Proof", "proof"),
    ],
    "Settings": [
        Tab("General", "settings", Right.MANAGE),
        Tab("Access", "access", Right.MANAGE),
        Tab("Links", "links hosted-history hosted-version", Right.MANAGE),
        Tab("Redact", "redact", Right.MANAGE),
    ],
}


class Link(NamedTuple):
    label: str
    url: str
    current: bool
    waiting: int = 0


def navigation(access: Access, here: str, counts: dict[str, int]) -> tuple[list[Link], list[Link]]:
    """The sections, and the tabs of the one that holds the page named `here`. `counts` are by section."""
    sections, inner = [], []
    for label, tabs in _SECTIONS.items():
        tabs = [tab for tab in tabs if tab.right is None or access.allows(tab.right)]
        current = any(here in tab.pages.split() for tab in tabs)
        if tabs and (label != "Outside review" or current or counts[label]):
            sections.append(_link(access, tabs[0], label, current, counts.get(label, 0)))
        if current and len(tabs) > 1:
            inner = [_link(access, tab, tab.label, here in tab.pages.split()) for tab in tabs]
    return sections, inner


def _link(access: Access, tab: Tab, label: str, current: bool, count: int = 0) -> Link:
    return Link(label, reverse(tab.pages.split()[0], args=[access.store.id]), current, count)
