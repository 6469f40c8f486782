"""Brings a page up to date by a three-way merge of its lines, so that what people added, changed or cut stays so."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence

from memoryreview.text.document import Document
from memoryreview.text.patch import pairing

Unit = list[str]
"""A line, after the blank lines that come before it."""


def digests(text: str, salt: str) -> list[str]:
    return [_digest(unit, salt) for unit in _units(Document.parse(text).bare_lines)]


def merged(base: Sequence[str], salt: str, current: str, compiled: str) -> str:
    """`base` are the digests of what was compiled last time, and `current` is what people have made of that."""
    document = Document.parse(current)
    theirs, ours = _units(document.bare_lines), _units(Document.parse(compiled).bare_lines)
    their_digests, our_digests = ([_digest(unit, salt) for unit in side] for side in (theirs, ours))
    in_theirs, in_ours = pairing(base, their_digests), pairing(base, our_digests)
    from_base = set(in_theirs.values())
    added = Counter(digest for at, digest in enumerate(their_digests) if at not in from_base)

    dropped = {at for old, at in in_theirs.items() if old not in in_ours}
    moved = {digest for old, digest in enumerate(base) if old not in in_ours and old not in in_theirs} - set(
        our_digests
    )
    dropped |= {at for at, digest in enumerate(their_digests) if digest in moved and at not in from_base}

    # Where each of our new lines goes: before the first line of theirs that is past all that precedes it in ours.
    old_of = {new: old for old, new in in_ours.items()}
    inserted: defaultdict[int, list[Unit]] = defaultdict(list)
    place = 0
    for new, unit in enumerate(ours):
        if new in old_of:
            place = in_theirs.get(old_of[new], place - 1) + 1
        elif added[our_digests[new]]:
            added[our_digests[new]] -= 1
            place = max(place, their_digests.index(our_digests[new]) + 1)
        else:
            # A remark stays with the line above it, and a heading with what is under it.
            while place < len(theirs) and place not in from_base and not theirs[place][-1].startswith("#"):
                place += 1
            inserted[place].append(unit)
    units = [unit for at in range(len(theirs) + 1) for unit in inserted[at] + theirs[at : at + (at not in dropped)]]
    if not dropped and not any(inserted.values()):
        return current
    lines = tuple(line + document.newline for unit in units for line in unit)
    return Document(lines, document.bom, document.open_end).text


def _units(lines: Sequence[str]) -> list[Unit]:
    units: list[Unit] = [[]]
    for line in lines:
        units[-1].append(line)
        if line.strip():
            units.append([])
    return units[:-1]


def _digest(unit: Unit, salt: str) -> str:
    return hashlib.sha256((salt + unit[-1].rstrip()).encode()).hexdigest()[:12]
