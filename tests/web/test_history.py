from datetime import UTC, datetime
from unittest.mock import patch

import pytest
from django.urls import reverse

from memoryreview.accounts.models import User
from memoryreview.review.drafts import Kind, Quote
from memoryreview.stores import moments
from memoryreview.stores.grants import grant
from tests.support.cast import apply_accepted, client_of, converse, judge, put, suggest


def page(access, name, **query):
    return client_of(access).get(reverse(name, args=[access.store.id]), query)


def written(access, day, texts):
    with patch("django.utils.timezone.now", return_value=datetime(2026, 3, day, 23, 30, tzinfo=UTC)):
        return put(access, texts)


def test_the_timeline_is_filtered_by_actor_path_kind_session_and_scope(owner, reviewer, member):
    put(owner, {"/team/a.md": "a\n"})
    put(owner, {"/teams.md": "b\n"})
    session = converse(owner, ("user", "it is so"))
    lesson = suggest(owner, {"/team/a.md": "a\nso\n"}, kind=Kind.NEW_FACT, quotes=(Quote("it is so", session.id),))
    judge(reviewer, "accept", lesson)
    apply_accepted(owner)
    suggest(owner, {"/teams.md": "B\n"})

    def actions(access=owner, **filters):
        return [item.event.action for item, _ in page(access, "history", **filters).context["entries"]]

    of_lesson = ["changeset.committed", "proposal.decided", "proposals.made"]
    assert actions(actor="Reviewer") == actions(kind="decisions") == ["proposal.decided"]
    assert actions(kind="new_fact") == of_lesson
    assert actions(session=session.id) == [*of_lesson, "sessions.reported"]
    assert actions(path="team") == actions(member("auditor", "/team/")) == [*of_lesson, "changeset.committed"]
    assert actions(until="2020-01-01") == []


def test_an_event_names_the_files_that_the_reader_asked_for_or_may_see(owner, member):
    changeset = put(owner, dict.fromkeys(["/a.md", "/b.md", "/c.md", "/team/d.md"], "text")).changeset
    limited = member("reviewer", "/team/")
    for access, filters, more in ((owner, {"path": "team"}, 3), (limited, {}, 0)):
        ((_, about),) = page(access, "history", **filters).context["entries"]
        assert ([version.path for version in about.versions], about.more) == (["/team/d.md"], more)
    receipt = reverse("receipt", args=[owner.store.id, changeset.id])
    assert ["Revert…" in client_of(access).get(receipt).text for access in (owner, limited)] == [True, False]


def test_someone_who_reads_more_than_they_review_is_asked_only_about_their_folder(owner, auditor):
    grant(owner, User.objects.get(id=auditor.actor.id), "reviewer", "/team/")
    suggest(owner, {"/a.md": "a\n"})
    theirs = suggest(owner, {"/team/a.md": "a\n"})
    assert list(client_of(auditor).get("/inbox/").context["page"]) == [theirs]
    assert page(auditor, "review").context["proposal"] == theirs


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"at": "2026-02-28"}, {}),
        ({"at": "2026-03-01"}, {"/a.md": "one", "/b.md": "b"}),
        ({"at": "2026-03-01", "tz": "Europe/Berlin"}, {}),
        ({"at": "2026-03-03T00:31 01:00"}, {"/a.md": "two"}),
        ({"at": "2026-03-03T00:30", "tz": "Europe/Berlin"}, {"/a.md": "two"}),
    ],
)
def test_the_store_is_browsed_as_of_a_moment_in_the_readers_zone(owner, query, expected):
    written(owner, 1, {"/a.md": "one", "/b.md": "b"})
    written(owner, 2, {"/a.md": "two", "/b.md": None})
    put(owner, {"/a.md": "three"})
    assert {file.path: file.content for file in page(owner, "past", **query).context["files"]} == expected


def test_two_moments_are_compared_by_what_differs_in_the_end(owner):
    written(owner, 1, {"/a.md": "one", "/b.md": "b", "/same.md": "same"})
    written(owner, 2, {"/a.md": "two", "/b.md": None, "/brief.md": "brief", "/same.md": "other"})
    written(owner, 3, {"/a.md": "three", "/brief.md": None, "/same.md": "same"})
    diffs = page(owner, "compare", **{"from": "2026-03-01", "to": "2026-03-03"}).context["diffs"]
    assert {diff.path: (diff.before, diff.after) for diff in diffs} == {"/a.md": ("one", "three"), "/b.md": ("b", None)}


def test_history_is_searched_for_when_words_came_and_went(owner, monkeypatch):
    for text in ("nothing", "ÉTÉ 100%", "été\r\n  100% still", "été 1000", "Été\n100%", None):
        put(owner, {"/a.md": text})
    monkeypatch.setattr(moments, "SEARCHED_AT_ONCE", 4)
    first = page(owner, "history-search", q="été 100%").context
    second = page(owner, "history-search", **{"q": "été 100%", "from": first["rest"]}).context
    found = [(version.number, bool(came)) for version, came, _ in first["hits"] + second["hits"]]
    assert (found, second["rest"]) == ([(6, False), (5, True), (4, False), (2, True)], 0)


def test_the_apply_preview_names_index_lines_that_would_fall_below_the_cut_off(owner):
    index = "".join(f"- entry {at}\n" for at in range(200))
    put(owner, {"/MEMORY.md": index})
    judge(owner, "accept", suggest(owner, {"/MEMORY.md": f"- new\n{index}"}))
    loads = page(owner, "apply").context["loads"]
    assert (loads.before.percent, loads.pushed_out) == (100, ["- entry 199"])
