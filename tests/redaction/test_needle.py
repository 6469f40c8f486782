import html
import json
import unicodedata
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from memoryreview.errors import Invalid
from memoryreview.text.content import MAX_CONTENT_BYTES
from memoryreview.text.document import bare_lines
from memoryreview.text.redacting import Needle

SPELLINGS = [
    str,
    str.upper,
    str.lower,
    quote,
    quote_plus,
    html.escape,
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    lambda text: json.dumps(json.dumps(text))[3:-3],
    lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
    lambda text: unicodedata.normalize("NFD", text),
]


@pytest.mark.parametrize(
    "text",
    ["José O'Núñez", 'p"a\\ss/w&rd', "Straße 7", "王小明", "Иван Петров", "key🔑=a+b", "C:\\Users\\ann", "a.*b(c)"],
)
def test_every_spelling_of_the_text_goes_and_its_surroundings_stay(text):
    needle = Needle(text)
    assert {needle.erase(f"before {spell(text)}, after") for spell in SPELLINGS} == {"before REDACTED, after"}


@pytest.mark.parametrize(
    ("typed", "text", "erased"),
    [
        ("Ann Lee", "- ask Ann\r\n  Lee today\r\n", "- ask REDACTED\r\n  REDACTED today\r\n"),
        ("\ufeffone\r\ntwo\r\n", "x one\n\ntwo", "x REDACTED\n\nREDACTED"),
        ("Ann Lee", "ann_lee.md ann-lee ann.lee@x Ann. Lee", "REDACTED.md REDACTED REDACTED@x Ann. Lee"),
        ("a.c", "abc a.c", "abc REDACTED"),
        ("act", "an act", "an █"),
        ("dog", "dogog", "█og"),
    ],
)
def test_lines_keep_their_places_and_the_mark_never_spells_the_text(typed, text, erased):
    assert Needle(typed).erase(text) == erased


def test_whole_words():
    erased = Needle("ann", whole_words=True).erase(r"Ann's planning ann_x x\nAnn %20ann annex")
    assert erased == r"REDACTED's planning REDACTED_x x\nREDACTED %20REDACTED annex"


def test_a_full_file_still_fits():
    assert len(Needle("abc").erase("abc " * (MAX_CONTENT_BYTES // 4)).encode()) == MAX_CONTENT_BYTES


@pytest.mark.parametrize("typed", ["", " a ", "/ab/", "a█b", "a\0bc", "x" * 10_001])
def test_what_cannot_be_looked_for_is_refused(typed):
    with pytest.raises(Invalid):
        Needle(typed)


def test_long_runs_of_alike_characters_do_not_make_it_backtrack():
    for unit in ("é", "É", "-", "\\", "ß", "Ж ", "+ ", "%", "\\-", "\\n ", "&"):
        for text in (unit, json.dumps(unit)[1:-1], quote(unit)):
            assert not Needle(unit * 60 + "zé").is_in(text * 100 + "é")


PIECES = st.lists(st.sampled_from(["a", "D", "ed", "r", "É", " ", "\n", "\r\n", "\\", "/", "-", "REDACTED"]))


@given(PIECES, PIECES, PIECES)
def test_the_text_is_gone_and_no_line_moves(before, typed, after):
    typed = "".join(typed)
    assume(len(typed.strip(" \r\n/")) >= 3)
    needle, text = Needle(typed), "".join([*before, typed, *after, typed])
    erased = needle.erase(text)
    assert needle.is_in(text)
    assert not needle.is_in(erased)
    assert len(bare_lines(erased)) == len(bare_lines(text))
