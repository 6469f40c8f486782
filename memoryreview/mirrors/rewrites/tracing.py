"""Follows each removed line: to where it is added, to a copy that stays, or to nowhere."""

import re
from collections import defaultdict
from collections.abc import Sequence

from memoryreview.mirrors.rewrites.hunks import COMMON, Documents, Hunk
from memoryreview.review.drafts import Reliance

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
# The share of a line's words that another must hold to be its new wording: in its place, and anywhere else.
_IN_PLACE, _ELSEWHERE = 0.5, 0.7
_FEWEST_WORDS = 3


def trace(hunks: Sequence[Hunk], old: Documents) -> None:
    """Fills in each hunk's `moves_to`, `relies_on` and `vanishing`."""
    adders: dict[str, dict[str, Hunk]] = defaultdict(dict)
    for hunk in hunks:
        for line in hunk.added:
            adders[line].setdefault(hunk.path, hunk)
    kept, wordings = _kept(hunks, old), _Wordings(hunks)
    for hunk in hunks:
        own, partners = set(hunk.added), dict[Hunk, None]()
        # Rare lines first: they show where the text went, and common ones then follow them.
        for at, line in sorted(hunk.removed.items(), key=lambda item: len(adders[item[1]])):
            homes, copies, base = adders[line], kept[line], old[hunk.path]
            is_frame = at < base.body_start or at in base.headings
            if line in own:
                continue
            if home := homes.get(hunk.path) or next((other for other in partners if other.path in homes), None):
                partners[homes[home.path]] = None
            elif homes and not (copies and (is_frame or len(homes) > COMMON)):
                partners[next(iter(homes.values()))] = None
            elif copies:
                if not is_frame:
                    hunk.relies_on.append(copies.get(hunk.path) or next(iter(copies.values())))
            elif home := wordings.find(line, hunk, anywhere=not is_frame and not hunk.listed):
                partners[home] = None
            else:
                hunk.vanishing.append(line)
        hunk.moves_to = [other for other in partners if other is not hunk]


def _kept(hunks: Sequence[Hunk], old: Documents) -> dict[str, dict[str, Reliance]]:
    """For each removed line, its copies that no hunk touches, by path."""
    taken = {(hunk.path, at) for hunk in hunks for at in hunk.removed}
    kept: dict[str, dict[str, Reliance]] = {line: {} for hunk in hunks for line in hunk.removed.values()}
    for path, document in sorted(old.items()):
        for at, line in enumerate(map(str.strip, document.bare_lines)):
            if line in kept and (path, at) not in taken:
                kept[line].setdefault(path, Reliance(path, at, at + 1))
    return kept


class _Wordings:
    """The added lines, by their words."""

    def __init__(self, hunks: Sequence[Hunk]) -> None:
        self.holders: dict[tuple[Hunk | None, str], list[tuple[set[str], Hunk]]] = defaultdict(list)
        for hunk in hunks:
            for words in map(_words, hunk.added):
                for word in words:
                    self.holders[hunk, word].append((words, hunk))
                    if not hunk.listed:
                        self.holders[None, word].append((words, hunk))

    def find(self, line: str, hunk: Hunk, anywhere: bool) -> Hunk | None:
        words = _words(line)
        if found := self._best(words, hunk, _IN_PLACE):
            return found
        return self._best(words, None, _ELSEWHERE) if anywhere and len(words) >= _FEWEST_WORDS else None

    def _best(self, words: set[str], within: Hunk | None, share: float) -> Hunk | None:
        lists = sorted(filter(None, (self.holders.get((within, word)) for word in sorted(words))), key=len)
        rare = (held for holders in lists[:_FEWEST_WORDS] if len(holders) <= COMMON for held in holders)
        best = max(rare, key=lambda held: len(words & held[0]), default=None)
        return best[1] if best and len(words & best[0]) >= share * len(words) else None


def _words(line: str) -> set[str]:
    return set(_WORD.findall(line.lower()))
