import pytest

from memoryreview.dreams.snapshot import Written
from tests.dreams.local.tidying.tidied import A_WEDNESDAY, STAMP, tidied

LINE = "- The index was rebuilt yesterday.\n"


def test_one_draft_dates_all_the_lines_of_a_note():
    outcome = tidied({"/db.md": f"{STAMP}{LINE}- Reads go to the replica.\n- The cache was flushed\n  two days ago.\n"})
    assert [draft.title for draft in outcome.drafts] == ["Give the date: The index was rebuilt on 2026-10-13"]
    assert outcome.files["/db.md"].endswith(
        "2026-10-13.\n- Reads go to the replica.\n- The cache was flushed\n  on 2026-10-12.\n"
    )


@pytest.mark.parametrize(
    ("saved", "dated"),
    [
        ("Yesterday's import was cut short.", "The 2026-10-13 import was cut short."),
        ("Stocktake done yesterday.", "Stocktake done on 2026-10-13."),
        ("Fire drill tomorrow at 11.", "Fire drill on 2026-10-15 at 11."),
    ],
)
def test_a_stamp_that_gives_only_the_day_dates_a_line(saved, dated):
    stamp = "---\ncreated: 2026-09-01\nmodified: 2026-10-14\n---\n"
    assert tidied({"/db.md": stamp + saved}).files == {"/db.md": stamp + dated}


def test_a_line_with_a_history_is_dated_in_a_note_of_any_length():
    long = "".join(f"- Table t{number} is large.\n" for number in range(30)) + LINE
    assert "2026-10-13" in tidied({"/db.md": long}, Written(A_WEDNESDAY, exact=True)).files["/db.md"]
    assert not tidied({"/db.md": STAMP + long}).drafts


@pytest.mark.parametrize(
    "files",
    [
        {"/db.md": LINE},
        {"/db.md": f"{STAMP}## Review of 3 March 2026\n{LINE}"},
        {"/db.md": f"{STAMP}{LINE}- 2026-10-14: added a replica.\n"},
        {"/db.md": f"{STAMP}## Reply templates\n{LINE}"},
        {"/db.md": f"{STAMP}```\n{LINE}```\n"},
        {"/journal/db.md": STAMP + LINE},
    ],
)
def test_nothing_is_dated_where_the_day_of_writing_is_in_doubt(files):
    assert not tidied(files).drafts


@pytest.mark.parametrize(
    "rule",
    [
        "Fish landed yesterday goes on the lower shelf.",
        "Discard any sample taken or thawed yesterday.",
        "Ring patients who cancelled last week.",
        "Archive the forms signed yesterday.",
        "A pupil who was absent yesterday brings a note.",
        "Ware, die gestern geliefert wurde, kommt nach vorn.",
        "La fruta que llegó ayer se vende primero.",
        "Заказы, которые пришли вчера, собираем первыми.",
    ],
)
def test_a_day_that_only_picks_out_what_a_rule_covers_stays_relative(rule):
    assert not tidied({"/routine.md": STAMP + rule}).drafts
