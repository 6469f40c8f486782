import pytest
from hypothesis import given
from hypothesis import strategies as st

from memoryreview.audit.actors import operator
from memoryreview.stores.manage import create_store
from memoryreview.stores.search import search
from tests.support.cast import put

NOTES = {
    "/deploys.md": "Intro.\n\nWe deploy on Thursdays, never before the holidays.",
    "/team/misc.md": "Lunch is at noon. Someone deployed once. " + "Filler words here. " * 30,
    "/ja.md": "イシュー実装時は必ずブランチを切る",
    "/zh.md": "电子发票在确认收货后三个工作日内开具。",
    "/de.md": "Die Größe des Cafés. Релизы выходят по четвергам. Set MAX_RETRIES in config.yaml (C++).",
}


@pytest.fixture
def found(admin):
    put(admin, NOTES)
    put(create_store(operator(), "other"), {"/other.md": "deploy ブランチ"})
    return lambda typed, access=admin, **options: [hit.path for hit in search(access, typed, **options)]


@pytest.mark.parametrize(
    ("typed", "paths"),
    [
        ("deploying", ["/deploys.md", "/team/misc.md"]),
        ("DEPLOY lunch", ["/team/misc.md"]),
        ("thursday unicorns?", ["/deploys.md"]),
        ("before", ["/deploys.md"]),
        ("misc", ["/team/misc.md"]),
        *((typed, ["/ja.md"]) for typed in ("ブランチ", "実装", "切", "ﾌﾞﾗﾝﾁ", "ブランチを作る方法")),
        *((typed, ["/zh.md"]) for typed in ("发票", "工作日", "具")),
        *((typed, ["/de.md"]) for typed in ("grösse cafes", "РЕЛИЗЫ", "max_retries", "config.yaml", '"C++" AND (')),
        ("*", []),
    ],
)
def test_what_a_query_finds(found, typed, paths):
    assert found(typed) == paths


def test_a_snippet_is_the_passage_that_matched(admin, found):
    assert search(admin, "thursday")[0].snippet == "We deploy on Thursdays, never before the holidays."


def test_the_index_follows_edits_and_deletions(admin, found):
    put(admin, {"/deploys.md": "Fridays", "/ja.md": None})
    assert (found("thursdays"), found("friday"), found("ブランチ")) == ([], ["/deploys.md"], [])


def test_scope_and_prefix_narrow_it_before_the_limit_does(found, member):
    limited = member("auditor", "/team/")
    assert found("deploy", limited, limit=1) == found("deploy", prefix="team") == ["/team/misc.md"]
    assert found("deploy", limited, prefix="/elsewhere/") == []


@given(st.text(st.characters() | st.sampled_from("\"'*:&|!()\\-^\0\ud800"), max_size=12))
def test_any_typed_text_is_a_query(found, typed):
    assert set(found(typed)) <= set(NOTES)


@pytest.mark.parametrize(
    ("text", "typed", "shown"),
    [
        ("Important notes\nThe ports are open", "port", "The ports are open"),
        ("red\ngreen\nred and green", "green red", "red and green"),
        (f"{'Füller ' * 40}im CAFÉ", "cafe", "im CAFÉ"),
        ("はじめに\nmainブランチ", "ブランチ", "mainブランチ"),
    ],
)
def test_a_snippet_starts_near_the_most_words_that_match(admin, text, typed, shown):
    put(admin, {"/a.md": text})
    snippet = search(admin, typed)[0].snippet
    assert snippet == shown or (snippet.startswith("…") and snippet.endswith(shown))
