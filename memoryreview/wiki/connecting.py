"""Pages that connect subjects: one for each organisation that the pages of two or more name."""

from collections import defaultdict
from collections.abc import Iterator

from memoryreview.text.compiled import quotes_on
from memoryreview.wiki.organisations import organisations
from memoryreview.wiki.pages import Page, key_for
from memoryreview.wiki.shelf import Filed, Shelf


def connections(shelf: Shelf) -> Iterator[tuple[str, Page, list[Filed]]]:
    """The key of each, its page, and the pages that it leads to. One that connects nothing any more has none."""
    naming: defaultdict[str, list[Filed]] = defaultdict(list)
    names: dict[str, str] = {}
    for subject, parts in sorted(shelf.ahead.items()):
        if subject.startswith("subject-") and (page := parts.get(subject)):
            for key, name in organisations("\n".join(quotes_on(page.document.text))).items():
                naming[key_for("name", key)].append(page)
                names.setdefault(key_for("name", key), name)
    shared = {key: sorted(pages, key=lambda page: page.path) for key, pages in naming.items() if len(pages) > 1}
    for key in sorted(key for key in shelf.ahead if key.startswith("name-") and key not in shared):
        yield key, Page(next((page.title for page in shelf.ahead[key].values()), "")), []
    for key, pages in sorted(shared.items(), key=lambda item: (-len(item[1]), names[item[0]])):
        links = [(page.path, page.title, "") for page in pages]
        yield key, Page(names[key], links=links, links_heading="Named in"), pages
