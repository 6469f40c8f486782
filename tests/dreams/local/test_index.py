import pytest

from memoryreview.text.document import Document
from memoryreview.text.index import loaded_end
from tests.dreams.local.dreaming import dreamt

LINE = "- [Kiln](kiln.md) — firing schedules\n"
KILN = {"/kiln.md": "# Kiln\nBisque firing takes nine hours.\n"}
GLAZES = "---\nname: glaze-recipes\ndescription: Mixing and storing glazes\ntype: reference\n---\nSieve twice.\n"


def index_after(index, notes=None):
    return dreamt({"/MEMORY.md": index, **KILN, **(notes or {})}).files["/MEMORY.md"]


@pytest.mark.parametrize(
    ("dead", "path"),
    [("Glazes.md", "/glazes.md"), ("glazes.md", "/studio/glazes.md"), ("glaze_recipes.md", "/colours.md")],
)
def test_a_link_follows_a_renamed_note(dead, path):
    after = index_after(f"{LINE}- [Coats]({dead}#mixing) — how to\n", {path: GLAZES})
    assert after == f"{LINE}- [Coats]({path[1:]}#mixing) — how to\n"


def test_a_dead_line_that_only_names_topics_goes():
    assert index_after(f"{LINE}- [Clay](clay.md) — suppliers\n") == LINE


def test_a_dead_link_keeps_its_words_where_they_are_the_only_copy_of_a_fact():
    after = index_after(f"{LINE}- [Clay](clay.md) — never order less than 500 kg\n")
    assert after == f"{LINE}- Clay — never order less than 500 kg\n"


def test_a_dead_line_whose_fact_is_saved_elsewhere_relies_on_that():
    outcome = dreamt({"/MEMORY.md": f"{LINE}- [Bisque](bisque.md) — bisque firing is nine hours\n", **KILN})
    assert outcome.files["/MEMORY.md"] == LINE
    assert [kept.path for kept in outcome.drafts[0].relies_on] == ["/kiln.md"]


def test_a_dead_link_inside_a_sentence_leaves_the_sentence():
    assert index_after(f"{LINE}\nOrder [clay](clay.md) first.\n") == f"{LINE}\nOrder clay first.\n"


@pytest.mark.parametrize(
    "target", ["https://example.com/a.md", "../notes.md", "~/a.md", "/home/me/a.md", "docs/a.md", "CLAUDE.md", "a.py"]
)
def test_links_out_of_the_memory_folder_are_not_dead(target):
    index = f"{LINE}- [Elsewhere]({target}) — more\n"
    assert index_after(index) == index


@pytest.mark.parametrize(
    ("index", "added"),
    [
        (LINE, "- [Glaze recipes](glazes.md) — Mixing and storing glazes\n"),
        ("* [kiln.md](./kiln.md): Firing.\r\n", "* [glazes.md](./glazes.md): Mixing and storing glazes.\r\n"),
        ("- **[Kiln](kiln.md)** - firing\n", "- **[Glaze recipes](glazes.md)** - Mixing and storing glazes\n"),
        ("- [Kiln](kiln.md)\n", "- [Glaze recipes](glazes.md)\n"),
        (
            "| Note | On |\n|---|---|\n| [Kiln](kiln.md) | firing |\n",
            "| [Glaze recipes](glazes.md) | Mixing and storing glazes |\n",
        ),
    ],
)
def test_a_missing_note_gets_a_line_in_the_style_of_the_index(index, added):
    assert index_after(index, {"/glazes.md": GLAZES}) == index + added


def test_a_missing_note_goes_under_the_heading_of_its_type():
    after = index_after(f"## References\n\n## Project\n{LINE}", {"/glazes.md": GLAZES})
    assert after == f"## References\n- [Glaze recipes](glazes.md) — Mixing and storing glazes\n\n## Project\n{LINE}"


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"/MEMORY.md": "The studio opens at ten.\n§\nAprons hang by the door.\n"},
        {"/MEMORY.md": f"{LINE}- See `glazes.md`.\n"},
        {"/MEMORY.md": f"{LINE}- [[glaze-recipes]]\n"},
        {"/MEMORY.md": f"{LINE}- [More](more/index.md)\n", "/more/index.md": "- [Glazes](../glazes.md)\n"},
    ],
)
def test_no_line_is_asked_for_without_an_index_or_for_a_note_within_reach(files):
    assert dreamt({**KILN, "/glazes.md": GLAZES, **files}).drafts == []


def pots(count):
    return {f"/pot{number}.md": f"Pot {number} is blue.\n" for number in range(count)}


def lines_for(notes, hook="a pot"):
    return "".join(f"- [Pot]({path[1:]}) — {hook}\n" for path in notes)


def test_many_missing_notes_are_one_question():
    outcome = dreamt({"/MEMORY.md": LINE, **KILN, **pots(12)})
    (draft,) = outcome.drafts
    assert {kept.path for kept in draft.relies_on} == set(pots(12))
    assert outcome.files["/MEMORY.md"].count("\n") == 13


def test_notes_that_do_not_fit_are_listed_in_a_sub_index():
    outcome = dreamt({"/MEMORY.md": lines_for(pots(190)), **pots(220)})
    assert len(outcome.drafts) == 1
    assert outcome.files["/MEMORY.md"].count("\n") == 191
    assert outcome.files["/more-notes.md"].count("\n") == 30


def test_a_line_added_to_a_full_index_loads_and_warns():
    outcome = dreamt({"/MEMORY.md": lines_for(pots(200)), **pots(200), **KILN})
    assert outcome.files["/MEMORY.md"].startswith("- [Kiln](kiln.md)")
    assert "index is full" in outcome.drafts[0].warnings[0]


def test_a_link_past_the_limit_moves_up():
    stock = "".join(f"- Shelf {number}\n" for number in range(210))
    last = "- [Glazes](glazes.md) — mixing\n"
    assert index_after(LINE + stock + last, {"/glazes.md": GLAZES}) == LINE + last + stock


def test_long_hooks_move_into_their_notes_until_the_whole_index_loads():
    hook = "thrown and trimmed " * 30 + "then waxed"
    outcome = dreamt({"/MEMORY.md": lines_for(pots(50), hook), **pots(50)})
    index = Document.parse(outcome.files["/MEMORY.md"])
    assert len(outcome.drafts) == 1
    assert loaded_end(index) == 50
    assert all(hook in line + outcome.files[path] for line, path in zip(index.lines, pots(50), strict=True))


def test_a_secret_in_a_note_is_not_copied_into_its_hook():
    note = "# Shop\nThe till is at postgres://till:" + "s3cr3t-Pw9x@db.example.com/shop.\n"
    assert index_after(LINE, {"/shop.md": note}) == f"{LINE}- [Shop](shop.md)\n"


def test_a_line_that_the_index_has_twice_goes_once():
    assert index_after(LINE + LINE) == LINE
