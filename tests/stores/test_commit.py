import pytest

from memoryreview.audit.actors import operator
from memoryreview.errors import Forbidden, Invalid, NotFound
from memoryreview.stores.access import find_store, open_store
from memoryreview.stores.browse import memory_at
from memoryreview.stores.commit import PathTaken, PreconditionFailed, commit
from memoryreview.stores.current import paths_near
from memoryreview.stores.lineage import line_origins
from memoryreview.stores.manage import create_store
from memoryreview.stores.models import Cause
from memoryreview.stores.shapes import change_json
from memoryreview.stores.writes import Write
from memoryreview.text.content import sha256
from tests.support.cast import files, put


def test_each_change_is_an_attributed_version_of_one_memory(owner):
    put(owner, {"/a.md": "one"})
    commit(owner, [Write("/a.md", sha256("one"), "two", "/b.md")], Cause.EDIT)
    put(owner, {"/b.md": None})
    versions = owner.versions().order_by("number")
    assert [(v.operation, v.path, v.text, v.actor_name) for v in versions] == [
        ("created", "/a.md", "one", "owner"),
        ("modified", "/b.md", "two", "owner"),
        ("deleted", "/b.md", None, "owner"),
    ]
    assert len({version.memory_id for version in versions}) == 1
    assert files(owner) == {}


@pytest.mark.parametrize(
    ("write", "refusal"),
    [
        (Write("/dir/a.md", sha256("older"), "new"), PreconditionFailed),
        (Write("/dir/a.md", sha256("older"), None), PreconditionFailed),
        (Write("/gone.md", sha256("a"), "new"), NotFound),
        (Write("/dir/a.md", None, "new"), PathTaken),
        (Write("/dir", None, "new"), PathTaken),
        (Write("/dir/a.md/b", None, "new"), PathTaken),
        (Write("/fine.md/b", None, "new"), PathTaken),
        (Write("/dir/a.md", sha256("a"), "a", "/fine.md"), PathTaken),
        (Write("/big.md", None, "é" * 51_201), Invalid),
        (Write("/nul.md", None, "a\0"), Invalid),
        (Write("/../a.md", None, ""), Invalid),
    ],
)
def test_one_bad_write_refuses_the_whole_commit(owner, write, refusal):
    put(owner, {"/dir/a.md": "a"})
    with pytest.raises(refusal):
        commit(owner, [Write("/fine.md", None, "fine"), write], Cause.EDIT)
    assert files(owner) == {"/dir/a.md": "a"}
    assert owner.changesets().count() == 1


def test_the_size_limit_itself_is_allowed(owner):
    assert put(owner, {"/a.md": "é" * 51_200}).versions[0].size == 102_400


def test_a_write_that_changes_nothing_adds_no_version_but_still_needs_the_right_hash(owner):
    put(owner, {"/a.md": "6"})
    assert put(owner, {"/a.md": "6"}).changeset is None
    with pytest.raises(PreconditionFailed):
        commit(owner, [Write("/a.md", sha256("5"), "6")], Cause.EDIT)
    assert owner.versions().count() == 1


def test_files_can_trade_places(owner):
    put(owner, {"/a": "1", "/b": "2"})
    commit(owner, [Write("/a", sha256("1"), "1", "/b"), Write("/b", sha256("2"), "2", "/a")], Cause.EDIT)
    assert files(owner) == {"/a": "2", "/b": "1"}


@pytest.mark.parametrize("role", ["auditor", "reviewer"])
def test_only_owners_write(member, role):
    with pytest.raises(Forbidden):
        put(member(role), {"/a.md": "a"})


def test_a_prefix_bounds_reads_writes_and_moves_by_whole_segment_and_case(owner, member):
    put(owner, {"/team/a.md": "a", "/Team/b.md": "b", "/teams/c.md": "c"})
    limited = member("owner", "/team/")
    assert files(limited) == {"/team/a.md": "a"}
    for write in (Write("/teams/d.md", None, ""), Write("/team/a.md", sha256("a"), "a", "/out.md")):
        with pytest.raises(Forbidden):
            commit(limited, [write], Cause.EDIT)


def test_a_store_does_not_exist_for_outsiders(owner):
    other = create_store(operator(), "other").store
    with pytest.raises(NotFound):
        open_store(owner.actor, other.id)
    with pytest.raises(NotFound):
        find_store(owner.actor, "other")


def test_a_name_that_two_stores_share_is_not_guessed_at(admin):
    create_store(operator(), "notes")
    with pytest.raises(Invalid, match=admin.store.id):
        find_store(operator(), "notes")


def test_a_line_dates_from_the_version_that_brought_it_in(admin):
    *_, last = (put(admin, {"/a.md": text}).versions[0] for text in ("a\nc\n", "a\r\nb\r\n", "a\nc\nb"))
    assert line_origins(last) == [1, 3, 2]


def test_the_limit_on_files_refuses_only_commits_that_grow_the_store(owner, settings):
    settings.MAX_FILES_PER_STORE = 3
    put(owner, {"/a.md": "a", "/b.md": "b"})
    with pytest.raises(Invalid, match="at most 3 files"):
        put(owner, {"/a.md": "changed", "/c.md": "c", "/d.md": "d"})
    assert files(owner) == {"/a.md": "a", "/b.md": "b"}
    put(owner, {"/c.md": "c"})

    settings.MAX_FILES_PER_STORE = 1
    put(owner, {"/a.md": "changed", "/b.md": None, "/d.md": "d"})
    put(owner, {"/c.md": None})
    with pytest.raises(Invalid, match="at most 1 "):
        put(owner, {"/e.md": "e"})
    assert files(owner) == {"/a.md": "changed", "/d.md": "d"}


def test_looking_for_clashes_reads_no_file_that_merely_sorts_between(owner):
    put(owner, dict.fromkeys(["/a", "/b.md", "/m.md", "/m/n/o.md", "/m0", "/z/y.md"], ""))
    assert paths_near(owner.store, ["/a/new.md", "/m", "/z/z.md"]) == {"/a", "/m/n/o.md"}


def test_a_path_has_the_history_of_the_file_that_is_there_now(owner):
    staying = put(owner, {"/new.md": "new", "/a.md": "old"}).versions[0]
    commit(owner, [Write("/new.md", sha256("new"), "new", "/a.md"), Write("/a.md", sha256("old"), None)], Cause.EDIT)
    assert memory_at(owner, "/a.md") == staying.memory_id


def test_a_file_that_comes_back_had_no_hash_before(owner):
    put(owner, {"/a.md": "one"})
    (gone,) = put(owner, {"/a.md": None}).versions
    (back,) = commit(owner, [Write("/a.md", None, "one", memory_id=gone.memory_id)], Cause.RESTORE).versions
    assert change_json(back) == {"path": "/a.md", "before_sha256": None, "after_sha256": sha256("one")}
