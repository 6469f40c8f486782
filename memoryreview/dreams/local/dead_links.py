"""Index links that lead nowhere."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from memoryreview.dreams.local.editing import changes
from memoryreview.dreams.local.language import language_of
from memoryreview.dreams.local.memory import Memory, Page
from memoryreview.dreams.local.memory_index import MemoryIndex
from memoryreview.dreams.local.vocabulary import Terms, figures, terms
from memoryreview.review.drafts import Draft, Kind, Reliance
from memoryreview.text.links import Link, as_target, links, resolve
from memoryreview.text.passages import Passage
from memoryreview.text.patch import Edit
from memoryreview.text.paths import ancestors
from memoryreview.text.words import shorten

# Agents also link to files of the repository that they work in.
_REPOSITORY = re.compile(
    r"/(?:docs?|src|lib|apps?|packages|tests?|\.[^/]+)/|.*/(?:README|CLAUDE|AGENTS|CHANGELOG|CONTRIBUTING)\.md"
)
_RIVALS = 50


def dead_links(memory: Memory, index: MemoryIndex) -> Iterator[Draft]:
    if not (page := index.page):
        return
    folders = {folder for path in memory.pages for folder in ancestors(path)}
    finder = _Successors(memory, index)
    passage_at = {at: passage for passage in page.passages for at in range(passage.start, passage.end)}
    hooks = {entry.line: entry.hook for entry in index.entries}
    by_line: defaultdict[int, list[Link]] = defaultdict(list)
    for link in links(page.document):
        by_line[link.line].append(link)
    for at, on_line in by_line.items():
        paths = {link: resolve(page.path, link.target) or "" for link in on_line}
        dead = {
            link: path for link, path in paths.items() if path.lower().endswith(".md") and not memory.has_file(path)
        }
        heirs = {link: finder.find(path, link.label, hooks.get(at, "")) for link, path in dead.items()}
        heirs = {link: heir for link, heir in heirs.items() if heir or _is_inside(dead[link], link, folders)}
        if heirs:
            hook = hooks.get(at) if len(on_line) == 1 else None
            yield _draft(memory, index, page, heirs, passage_at.get(at), hook)


def _is_inside(path: str, link: Link, folders: set[str]) -> bool:
    folder = posixpath.dirname(path)
    if folder in folders:
        return True
    return not _REPOSITORY.match(path) and folder.count("/") <= (not link.target.startswith("/"))


def _draft(
    memory: Memory,
    index: MemoryIndex,
    page: Page,
    heirs: dict[Link, Page | None],
    passage: Passage | None,
    hook: str | None,
) -> Draft:
    (link, heir), *_ = heirs.items()
    at, line = link.line, page.document.bare_lines[link.line]
    relies_on = [Reliance(each.path) for each in heirs.values() if each]
    quotes = [page.quote(at, at + 1)]
    is_alone = hook is not None and passage and not passage.has_children and passage.end == at + 1
    states_fact = hook is not None and _states_fact(hook)
    copy = memory.saying(hook, besides=passage) if hook and states_fact else None
    edit = Edit.of(page.document, at, at + 1, [_relinked(line, page, heirs)])
    title = f"The index links to {link.target}, which does not exist"
    if heir and not index.lists(heir):
        title = f"The index links to {link.target}, which is now {heir.path[1:]}"
        reason = (
            f"There is no {link.target}. {heir.path} matches it and has no index line, so the link now leads there."
        )
        index.note_listed(heir)
    elif is_alone and (copy or not states_fact):
        reason = "An agent that follows the link finds nothing, and the line holds no fact of its own, so it goes."
        edit = Edit(at, at + 1)
        if copy:
            relies_on.append(Reliance(copy.page.path, copy.passage.start, copy.passage.end))
            quotes.append(copy.page.quote(copy.passage.start, copy.passage.end))
    elif heir:
        reason = f"There is no {link.target}, but {heir.path} matches it, so the link now leads there."
    else:
        reason = "The link leads nowhere, but the line may be the only record of what it says. The words stay."
    return Draft(Kind.INDEX, shorten(title, 100), reason, changes([(page, edit)]), tuple(quotes), tuple(relies_on))


def _states_fact(hook: str) -> bool:
    return bool(figures(terms(hook))) or "`" in hook or language_of(hook).has("assertion", hook) or len(terms(hook)) > 7


def _relinked(line: str, page: Page, heirs: dict[Link, Page | None]) -> str:
    for link, heir in reversed(heirs.items()):
        start, end = link.span
        if heir:
            target = as_target(page.path, heir.path)
            label = target if link.label == link.target else link.label
            line = f"{line[:start]}[{label}]({target}{line[link.target_span[1] : end].lstrip('>')}{line[end:]}"
        else:
            line = line[:start] + link.label + line[end:]
    return line


class _Successors:
    """Finds the note that a dead link evidently means."""

    def __init__(self, memory: Memory, index: MemoryIndex) -> None:
        self._index = index
        self._by_path = {_loosely(path): page for path, page in memory.pages.items()}
        self._by_term: defaultdict[str, list[Page]] = defaultdict(list)
        for page in index.unlisted():
            for term in page.topic | terms(page.fields.get("description", "")):
                self._by_term[term].append(page)

    def find(self, path: str, label: str, hook: str) -> Page | None:
        if same := self._by_path.get(_loosely(path)):
            return same
        stem = posixpath.basename(path)[:-3]
        clues = terms(stem), terms(label.removesuffix(".md")), terms(hook)
        hits = Counter(page for term in sorted(Terms().union(*clues)) for page in self._by_term[term][:_RIVALS])
        scores = {page: _likeness(page, *clues) for page in hits if not self._index.lists(page)}
        best = [page for page, score in scores.items() if score == max(scores.values()) > 0]
        return best[0] if len(best) == 1 else None


def _likeness(page: Page, stem: Terms, label: Terms, hook: Terms) -> int:
    names = terms(page.stem), terms(page.title), terms(page.fields.get("name", ""))
    if figures(stem) and figures(stem) != figures(names[0]):
        return 0
    is_same = [bool(clue) and clue in names for clue in (stem, label)]
    is_described = len(hook) > 1 and hook == terms(page.fields.get("description", ""))
    is_extended = bool(stem) and stem < names[0] and bool(hook & terms(page.document.text) - stem)
    return 2 * (sum(is_same) + is_described) + is_extended


def _loosely(path: str) -> str:
    return re.sub(r"[-_ ]", "", path.casefold())
