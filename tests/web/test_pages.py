import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from memoryreview.accounts.models import User
from memoryreview.accounts.people import setup_token
from memoryreview.audit.actors import operator
from memoryreview.dreams.control import start_dream
from memoryreview.mirrors.models import Upload
from memoryreview.mirrors.uploads import upload_folder
from memoryreview.questions.library import add_question
from memoryreview.questions.runs import start_run
from memoryreview.review.decide import add_comment
from memoryreview.review.drafts import Quote
from memoryreview.review.queue import pending
from memoryreview.sources.library import put_source
from memoryreview.stores.manage import configure, create_store
from memoryreview.trust.results import start_check
from memoryreview.web.urls import store_patterns
from memoryreview.worker.running import see_through
from tests.support.cast import PASSWORD, apply_accepted, client_of, converse, files, judge, put, suggest

MARKUP = "<img src=x onerror=alert(1)>{{ 7|add:7 }}"


def url(access, name, *arguments):
    return reverse(name, args=[access.store.id, *arguments])


def fill(owner, batch=""):
    """Something for every page to show, with markup wherever text can go. Returns each page's address."""
    path = f"/team/{MARKUP}{batch}.md"
    configure(owner, name=MARKUP, description=MARKUP, command_line_decides=True)
    note = f"---\nname: {MARKUP}\n---\n# {MARKUP}\n![i](http://e.example/i) [j](javascript:alert(1))\n"
    first = put(owner, {path: note, f"{path}.old": MARKUP, "/MEMORY.md": f"- [{MARKUP}](gone{batch}.md)\n"}).changeset
    put(owner, {f"{path}.old": None})
    session = converse(owner, *((role, MARKUP) for role in ("tool", "user", "assistant")), name=MARKUP + batch)
    quotes = (Quote(MARKUP, session.id), Quote(MARKUP, path=path))
    applied, accepted, waiting = (
        suggest(owner, {f"{path}{n}": MARKUP}, MARKUP, reason=MARKUP, quotes=quotes) for n in range(3)
    )
    judge(owner, "accept", applied)
    changeset = apply_accepted(owner).changeset
    judge(owner, "accept", accepted)
    add_comment(owner, waiting.id, MARKUP)
    source, _ = put_source(owner, MARKUP + batch, MARKUP)
    see_through(dream := start_dream(owner))
    add_question(owner, MARKUP + batch, [MARKUP])
    see_through(run := start_run(owner).dream)
    see_through(check := start_check(owner))
    client_of(owner).post(url(owner, "import"), {"files": SimpleUploadedFile(MARKUP, b"\xff")})
    see_through(upload := Upload.objects.latest("id"))
    hosted = owner.store.hosted_versions.create(
        remote_id=f"memver_{batch}", path=path, sha256="0", content=MARKUP, actor_id=MARKUP, created_at=dream.created_at
    )
    arguments = {
        "hosted-version": hosted.remote_id,
        "file": path[1:],
        "edit-file": path[1:],
        "upload": upload.id,
        "receipt": changeset.id,
        "version": changeset.versions.latest("number").id,
        "session": session.id,
        "source": source.id,
        "dream": dream.id,
        "question": owner.store.questions.latest("position").id,
        "question-run": run.id,
        "check": check.id,
        "proposal": waiting.id,
        "blame": f"{path[1:]}0",
        "redo": waiting.id,
        "revert-proposal": applied.id,
        "revert-changeset": changeset.id,
        "restore-version": changeset.versions.latest("number").id,
        "withdraw": session.id,
    }
    client_of(owner).get(url(owner, "trust"))  # The first look after a change counts it.
    names = [pattern.name for pattern in store_patterns if pattern.name != "delete-store"]
    queries = {
        "compare": "?from=2020-01-01&view=split",
        "history-search": "?q=alert",
        "restore-store": f"?at={first.id}",
    }
    return {name: url(owner, name, *filter(None, [arguments.get(name)])) + queries.get(name, "") for name in names}


def test_nothing_outside_a_prefix_shows_on_any_page(owner, member):
    pages = fill(owner)
    configure(owner, name="notes", description="", command_line_decides=True)
    client = client_of(member("owner", "/other/"))
    for name, page in pages.items():
        if name not in ("export", "file", "edit-file", "blame"):
            assert "onerror" not in client.get(page).text
    assert client.get(pages["file"]).status_code == client.get(pages["proposal"]).status_code == 404


def test_an_id_from_another_store_is_not_found(owner):
    pages = fill(owner)
    other = create_store(operator(), "other").store
    User.objects.update(is_admin=True)
    for name in ("receipt", "version", "hosted-version", "session", "dream", "proposal", "upload", "file"):
        assert client_of(owner).get(pages[name].replace(owner.store.id, other.id)).status_code == 404


def test_text_stays_text_on_every_page(owner):
    pages = fill(owner)
    del pages["export"]
    for page in ("/", "/inbox/", *pages.values(), pages["file"] + "?source", pages["proposal"] + "?edit"):
        html = client_of(owner).get(page).content.decode()
        assert "&lt;img src=x onerror=alert(1)&gt;{{ 7|add:7 }}" in html
        assert not re.search(r'<img src=(x|"http)|href="javascript', html)


def test_no_page_makes_more_queries_as_data_grows(owner):
    client = client_of(owner)

    def query_counts(pages):
        counts = {}
        for name, page in {**pages, "home": "/", "inbox": "/inbox/"}.items():
            with CaptureQueriesContext(connection) as queries:
                client.get(page)
            counts[name] = len(queries)
        return counts

    few = query_counts(fill(owner))
    for batch in "abc":
        pages = fill(owner, batch)
    assert [name for name, count in query_counts(pages).items() if count > few[name]] == []
    assert max(few.values()) <= 24


def test_decisions_work_as_plain_forms_and_a_late_one_keeps_its_comment(owner, reviewer):
    first, second = (suggest(owner, {f"/{name}.md": name}) for name in "ab")
    page, form = url(owner, "proposal", first.id), {"shown": first.shown}
    assert client_of(owner).post(page, {**form, "verdict": "accept"}).url == url(owner, "proposal", second.id)
    late = client_of(reviewer).post(page, {**form, "verdict": "reject", "comment": "Not true any more"})
    assert late.status_code == 409
    assert all(text in late.text for text in ("owner accepted proposal #1 first", "Not true any more"))


def test_editing_a_proposal_in_a_text_box_keeps_the_files_line_endings(owner):
    put(owner, {"/a.md": "a\nb\n"})
    proposal = suggest(owner, {"/a.md": "a\nB\n"})
    page = url(owner, "proposal", proposal.id)
    too_big = client_of(owner).post(page, {"shown": proposal.shown, "text": "mine " * 30_000})
    assert (too_big.status_code, "mine mine" in too_big.text) == (422, True)
    client_of(owner).post(page, {"shown": proposal.shown, "text": "a\r\nBee\r\n"})
    apply_accepted(owner)
    assert files(owner) == {"/a.md": "a\nBee\n"}


def test_saving_over_someone_elses_edit_shows_it_and_keeps_the_typed_text(owner):
    base = put(owner, {"/a.md": "old\n"}).versions[0]
    put(owner, {"/a.md": "theirs\n"})
    form = {"base": base.id, "path": "/a.md", "content": "my words"}
    answer = client_of(owner).post(url(owner, "edit-file", "a.md"), form)
    assert (answer.status_code, files(owner)) == (409, {"/a.md": "theirs\n"})
    assert all(text in answer.text for text in ("theirs", "my words"))


def test_a_reviewers_edit_becomes_a_proposal_and_cannot_be_forced_live(owner, reviewer):
    form = {"path": "new.md", "content": "words"}
    assert client_of(reviewer).post(url(owner, "new-file"), form).status_code == 403
    client_of(reviewer).post(url(owner, "new-file"), {**form, "propose": "yes"})
    assert ([proposal.title for proposal in pending(owner)], files(owner)) == (["Add /new.md"], {})


def test_an_upload_is_imported_by_the_worker_and_then_removed_from_disk(owner):
    chosen = [SimpleUploadedFile("file", content) for content in (b"index", b"")]
    described = '[["project/memory/MEMORY.md", 1767225600], ["project/memory/sub/a.md", null]]'
    page = client_of(owner).post(url(owner, "import"), {"files": chosen, "described": described}).url
    see_through(upload := Upload.objects.get())
    assert files(owner) == {"/MEMORY.md": "index", "/sub/a.md": ""}
    assert "Imported 2 files and 0 sessions" in client_of(owner).get(page).text
    assert not upload_folder(upload.id).exists()


def test_an_upload_without_the_csrf_token_is_refused_and_leaves_nothing(owner):
    client = Client(enforce_csrf_checks=True)
    client.force_login(User.objects.get())
    client.get(url(owner, "import"))
    assert client.post(url(owner, "import"), {"files": SimpleUploadedFile("a.md", b"a")}).status_code == 403
    assert list(upload_folder("").glob("*")) == []


def test_an_expired_sign_in_sends_htmx_to_the_sign_in_page(owner):
    page = url(owner, "review")
    answer = Client().get(page, headers={"HX-Request": "true", "HX-Current-URL": f"http://testserver{page}"})
    assert answer["HX-Redirect"] == f"/accounts/login/?next={page}"


def test_the_setup_link_makes_one_admin_once(db):
    link, form = reverse("setup", args=[setup_token()]), {"username": "first", "password": PASSWORD}
    assert Client().post(reverse("setup", args=["guess"]), form).status_code == 404
    assert Client().post(link, {**form, "password": "short"}).status_code == 422
    assert Client().post(link, form).url == "/"
    assert Client().post(link, {**form, "username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "is_admin")) == [("first", True)]


@pytest.mark.parametrize(
    "rest",
    [
        *("files/a%00", "files/?after=%00", "review/%00/", "files/?in=//", "history/?after=x", "history/?path=//.."),
        *(
            "history/?since=0001-01-01&tz=Asia/Tokyo",
            "history/?until=9999-12-31&tz=America/Lima",
            "past/?at=2026-01-01&tz=../x",
        ),
        *("compare/?from=memver_1", "compare/?from=yesterday", "history/search/?q=%C3%A9(&from=999999999999999"),
    ],
)
def test_odd_addresses_are_not_server_errors(owner, rest):
    assert client_of(owner).get(url(owner, "store") + rest).status_code in (200, 400, 404)
