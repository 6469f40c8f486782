"""What the local rules must not make false, drop or invent, each beside what they must still do."""

import pytest

from memoryreview.transcripts.conversation import Turn
from tests.dreams.local.dreaming import dreamt, session


def after(saved, *said):
    return dreamt({"/notes.md": f"- {saved}\n"}, session(*said)).files["/notes.md"].strip("- \n")


@pytest.mark.parametrize(
    ("saved", "said", "expected"),
    [
        (
            "The florist is Una Reeve, who delivers by bike.",
            "no, the florist is Tom Askew now",
            "The florist is Tom Askew (previously Una Reeve, who delivers by bike).",
        ),
        (
            "The florist is Ida Reeve, who delivers\n  by bike.",
            "no, the florist is Tom Askew now",
            "The florist is Tom Askew (previously Ida Reeve, who delivers\n  by bike).",
        ),
        (
            "Parcels go with Corvid (contract 88-1) on weekdays.",
            "parcels go with Swiftly now, not Corvid",
            "Parcels go with Swiftly (previously Corvid, contract 88-1) on weekdays.",
        ),
        (
            "The filter runs every 8 hours, so three times a day.",
            "the filter runs every 4 hours now",
            "The filter runs every 4 hours (previously 8 hours, so three times a day).",
        ),
        (
            "The florist is Tom Askew (previously Una Reeve, who delivers by bike).",
            "no, the florist is Bea Lund now",
            "The florist is Bea Lund (previously Una Reeve, who delivers by bike).",
        ),
    ],
)
def test_what_was_said_of_the_old_one_stays_with_the_old_one(saved, said, expected):
    assert after(saved, said) == expected


@pytest.mark.parametrize("rest", [" (tracked).", " (5 kg at most).", "; they are weighed first."])
def test_what_holds_for_the_new_one_too_is_left_alone(rest):
    assert after(f"Parcels go with Corvid{rest}", "parcels go with Swiftly now, not Corvid").endswith(f"Swiftly{rest}")


@pytest.mark.parametrize(
    ("said", "expected"),
    [("no, framing takes up to 9 days now", "up to 9 days"), ("framing got bumped up to 9 days", "9 days")],
)
def test_a_bound_comes_with_its_value(said, expected):
    assert after("Framing takes 4 days.", said) == f"Framing takes {expected}."


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        ("Haircuts cost 30 euros.", "haircuts cost 18 euros for pensioners now"),
        ("Haircuts cost 30 euros.", "haircuts cost 25 euros online now"),
        ("车票是40元。", "学生车票现在是15元"),
        ("Large prints ship rolled within Europe.", "large prints don't ship rolled anymore to galleries"),
    ],
)
def test_one_case_does_not_overwrite_the_rule(saved, said):
    assert after(saved, said).startswith(saved)


def test_a_path_is_new_even_if_its_words_are_not():
    files = {"/notes.md": "# Media\n- Clips are stored in `/srv/clips`.\n"}
    assert "`/media/clips`" in dreamt(files, session("clips live in /media/clips now")).files["/notes.md"]


@pytest.mark.parametrize(
    "second_thought",
    ["whoops no, other shed", "sorry, wrong site", "hang on, that's not it", "undo that", "put it back how it was"],
)
def test_second_thoughts_take_a_correction_back(second_thought):
    saved, said = "The padlock code is 1180.", "the padlock code is 7305 now"
    assert "7305" in after(saved, said)
    assert after(saved, said, second_thought) == saved


@pytest.mark.parametrize(
    "later", [(Turn("assistant", "Add a reminder?"), "actually no thanks"), ("open the rota", "sorry, wrong week")]
)
def test_a_no_to_something_else_takes_nothing_back(later):
    assert dreamt({}, session("remember that the kiln is serviced in May", *later)).drafts


@pytest.mark.parametrize(
    "said",
    [
        "I prefer the taller",
        "from now on, you're a medieval bard",
        "always wipe my drafts, great job",
        "запиши Веру на четверг",
        "anota a Pablo en la lista",
        "notiere den Termin mit Jan",
    ],
)
def test_picks_games_jibes_and_bookings_are_no_facts(said):
    assert not dreamt({}, session(said)).drafts


@pytest.mark.parametrize("said", ["The council decided that all stalls need a permit", "запиши: Вера не пьёт кофе"])
def test_decisions_of_a_body_and_dictated_notes_are_facts(said):
    assert len(dreamt({}, session(said)).drafts) == 1
