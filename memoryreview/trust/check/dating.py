"""A dream lets only later words correct a note. A note that no one reviewed can also be wrong about its own source."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from memoryreview.dreams.snapshot import Note, Written
from memoryreview.trust.check.hearing import Heard, Said
from memoryreview.trust.rating import Rated
from memoryreview.trust.standings import NEVER_REVIEWED, as_written

SOURCE_REACH = timedelta(days=7)
"""How long before a line its source may lie, where nothing says which session that was."""


def sources(path: str, rated: Rated, heard: Heard) -> list[Said]:
    """What people said in the session that wrote the passage, or failing that in those seen to write its file."""
    named = rated.unit.newest.session_id
    seen = heard.saved_in.get(path[1:]) or heard.saved_in.get(posixpath.basename(path), set())
    return [
        said for session_id in ([named] if named else sorted(seen)) for said in heard.by_session.get(session_id, ())
    ]


def from_its_sources(note: Note, passages: Sequence[Rated], heard: Heard) -> Note:
    """The note with each such passage dated back to the first words that it may have been made from."""
    written = list(note.written)
    for rated in passages:
        newest, start, end = rated.unit.newest, rated.unit.start, rated.unit.end
        dates = [line.at for line in written[start:end] if line.at]
        if dates and as_written(newest.cause, newest.actor_kind) in NEVER_REVIEWED and not rated.confirmed:
            reach = [] if newest.session_id else [max(dates) - SOURCE_REACH]
            spoken = [said.at for said in sources(note.path, rated, heard) if said.at]
            written[start:end] = [Written(min([max(dates), *reach, *spoken]))] * (end - start)
    return replace(note, written=written)
