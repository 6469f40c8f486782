import pytest

from memoryreview.errors import Invalid
from memoryreview.text.moments import moment_meant


@pytest.mark.parametrize(
    ("typed", "zone", "start", "end"),
    [
        (" 2026-03-01 ", "", "00:00:00", "23:59:59"),
        ("1 March 2026", "", "00:00:00", "23:59:59"),
        ("2026/3/1", "", "00:00:00", "23:59:59"),
        ("20260301T0000", "", "00:00:00", "00:00:59"),
        ("20260301", "", "00:00:00", "23:59:59"),
        ("2026-03-01 14:30", "Europe/Berlin", "13:30:00", "13:30:59"),
        ("2026-03-01t14:30z", "Europe/Berlin", "14:30:00", "14:30:59"),
        ("2026-03-01T14:30 02:00", "", "12:30:00", "12:30:59"),
        ("2026-03-01T14:30:15+02:00", "", "12:30:15", "12:30:15"),
    ],
)
def test_a_moment_starts_and_ends_as_precisely_as_it_was_typed(typed, zone, start, end):
    read = [f"{moment_meant(typed, zone, at_its_end=ends):%F %T %Z}" for ends in (False, True)]
    assert read == [f"2026-03-01 {start} UTC", f"2026-03-01 {end} UTC"]


@pytest.mark.parametrize(
    ("typed", "zone", "cause"),
    [("03/04/2026", "", "moment"), ("9999-12-31", "America/Lima", "moment"), ("2026-03-01", "Europe", "time zone")],
)
def test_what_names_no_moment_is_refused_with_its_cause(typed, zone, cause):
    with pytest.raises(Invalid, match=cause):
        moment_meant(typed, zone)
