import io
import zipfile
from contextlib import ExitStack
from types import SimpleNamespace

import anthropic
import httpx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from memoryreview.accounts.models import User
from memoryreview.audit.actors import operator
from memoryreview.dreams.control import start_dream_with_output
from memoryreview.errors import Forbidden, Invalid, Refusal
from memoryreview.mirrors.links import add_link
from memoryreview.mirrors.rewrites import hosted
from memoryreview.mirrors.rewrites.folders import folder_rewrite
from memoryreview.mirrors.rewrites.proposing import propose_rewrite
from memoryreview.mirrors.rewrites.splitting import split
from memoryreview.mirrors.rewrites.stores import store_rewrite
from memoryreview.mirrors.sources import from_disk
from memoryreview.review.checks import gist_of
from memoryreview.stores.access import open_store
from memoryreview.stores.grants import grant
from memoryreview.stores.manage import create_store
from memoryreview.text.document import Document
from memoryreview.text.merge import Change, Idea, Passage, merge
from memoryreview.worker.running import see_through
from tests.support.cast import apply_accepted, client_of, converse, files, judge, put

OPS = "# Operations\n- The nightly backup starts at 01:30.\n"
MOVED = "heads up, the nightly backup was moved to 03:00"
BEFORE = {
    "/MEMORY.md": "- [Ops](ops.md) — backups\n- [Pets](pets.md) — the vet\n- [Old](old.md) — faxes\n",
    "/ops.md": OPS + "- Deploys go out on Tuesdays.\n- Logs are kept for a month.\n- The office is in Leeds.\n",
    "/pets.md": "The vet is Oakhill Clinic.\n",
    "/old.md": "Orders arrive by fax.\n",
    "/team.md": "- Ana leads support.\n- Deploys go out on Tuesdays.\n",
}
AFTER = {
    "/MEMORY.md": "- [Ops](ops.md) — backups\n- [Pets](cat.md) — the vet\n- [Tea](tea.md) — green\n",
    "/ops.md": OPS.replace("01:30", "03:00") + "- Deploys go out on Tuesdays.\n- Logs are kept for a month.\n",
    "/cat.md": BEFORE["/pets.md"],
    "/tea.md": "Ana drinks green tea.\n",
    "/team.md": "- The office is in Leeds.\n- Ana leads support.\n",
}


def changes_of(draft, before):
    return [Change(c.path, before.get(c.path), c.patch, c.new_path) for c in draft.changes]


def landed(before, drafts):
    ideas = [
        Idea(str(n), "", changes_of(d, before), [Passage(k.path, before[k.path], k.start, k.end) for k in d.relies_on])
        for n, d in enumerate(drafts)
    ]
    merged, texts = merge(before, (), ideas), dict(before)
    assert merged.stale == {}
    for file in merged.files:
        texts.pop(file.path, None)
        if file.after is not None:
            texts[file.new_path or file.path] = file.after
    return texts


def lines_of(texts):
    return {path: Document.parse(text).bare_lines for path, text in texts.items()}


def said(texts):
    return {line for lines in lines_of(texts).values() for line in lines} - {"", "---"}


LINES = ["", "---", "# One", "## Two", *(f"- [{n}]({n}.md)" for n in "abcd"), *(f"- fact {n} holds" for n in range(8))]
TEXTS = st.builds(
    lambda bom, lines, newline, closed: bom + newline.join(lines) + newline * closed,
    st.sampled_from(["", "", "\ufeff"]),
    st.lists(st.sampled_from(LINES), max_size=8),
    st.sampled_from(["\n", "\n", "\r\n"]),
    st.booleans(),
)
STORES = st.dictionaries(st.sampled_from(["/MEMORY.md", "/a.md", "/b.md", "/c.md", "/d.md"]), TEXTS)


@examples(max_examples=300)
@given(STORES, STORES, st.booleans(), st.randoms(use_true_random=False))
def test_all_parts_give_the_rewrite_and_no_subset_loses_a_shared_line(before, changed, keeps_the_rest, random):
    after = before | changed if keeps_the_rest else changed
    drafts = split(before, after, "test").drafts
    assert lines_of(landed(before, drafts)) == lines_of(after)
    assert len({gist_of(changes_of(draft, before)) for draft in drafts}) == len(drafts)
    for subset in (*([draft] for draft in drafts), [draft for draft in drafts if random.random() < 0.5]):
        assert said(before) & said(after) <= said(landed(before, subset))


def test_each_idea_is_one_draft_that_says_what_it_does():
    drafts = split(BEFORE, AFTER, "test").drafts
    assert {draft.title: [change.path for change in draft.changes] for draft in drafts} == {
        "Rename /pets.md to /cat.md": ["/MEMORY.md", "/pets.md"],
        "Delete /old.md": ["/MEMORY.md", "/old.md"],
        "Add /tea.md": ["/MEMORY.md", "/tea.md"],
        "Change “The nightly backup starts at 01:30.” to “The nightly backup starts at 03:00.” in /ops.md": ["/ops.md"],
        "Move “The office is in Leeds.” from /ops.md to /team.md": ["/ops.md", "/team.md"],
        "Remove “Deploys go out on Tuesdays.” from /team.md: a copy stays in /ops.md": ["/team.md"],
    }
    assert [warning for draft in drafts for warning in draft.warnings] == [
        "Would vanish from /old.md, with no counterpart in the rewrite: “Orders arrive by fax.”"
    ]
    assert [(kept.path, kept.start, kept.end) for draft in drafts for kept in draft.relies_on] == [("/ops.md", 2, 3)]
    assert all("without evidence" in draft.reason for draft in drafts)
    assert landed(BEFORE, drafts) == AFTER


def test_a_reworded_merge_stays_whole_and_names_what_it_drops():
    before = {"/a.md": "Ana leads the support team.\nShe is away in May.\n", "/b.md": "Bo runs the billing system.\n"}
    (draft,) = split(before, {"/who.md": "- Ana leads the support team\n- Bo runs our billing system\n"}, "test").drafts
    assert draft.title == "Merge /a.md and /b.md into /who.md"
    assert draft.warnings == ("Would vanish from /a.md, with no counterpart in the rewrite: “She is away in May.”",)


def test_a_title_shows_where_long_lines_differ():
    line = "The nightly backup of the main database in Leeds starts at {}.\n"
    (draft,) = split({"/a.md": line.format("01:30")}, {"/a.md": line.format("03:00")}, "test").drafts
    assert draft.title == "Change “…Leeds starts at 01:30.” to “…Leeds starts at 03:00.” in /a.md"


def test_line_endings_alone_are_no_change():
    assert split({"/a.md": "one\ntwo\n"}, {"/a.md": "\ufeffone\r\ntwo"}, "test").drafts == []


def test_shared_front_matter_does_not_tie_thousands_of_files_together():
    def store(folder, ending):
        notes = {f"/{folder}{n}.md": f"---\ntype: project\n---\n# Notes\nHost h{n} is up.\n" for n in range(1500)}
        index = "".join(f"- [{n}]({folder}{n}.md)\n" for n in range(1500))
        return notes | {"/MEMORY.md": index} | {f"/{n}.md": f"# Notes\nPort {n} is {ending}.\n" for n in range(1500)}

    assert len(split(store("old", "open"), store("new", "shut"), "test").drafts) == 3000


def test_a_merge_of_too_many_files_takes_two_rounds():
    before = {f"/{n}.md": f"Fact {n}.\n" for n in range(130)}
    after = {"/all.md": "".join(before.values())}
    first = split(before, after, "test")
    assert ([len(draft.changes) for draft in first.drafts], len(first.held)) == ([100], 31)
    halfway = landed(before, first.drafts)
    assert landed(halfway, split(halfway, after, "test").drafts) == after


def write(folder, texts):
    folder.mkdir(exist_ok=True)
    for path, text in texts.items():
        (folder / path[1:]).write_text(text)
    return folder


def compare(access, path):
    with ExitStack() as closing:
        return propose_rewrite(access, folder_rewrite(access, from_disk(path, closing), path.name))


def land(access, result):
    judge(access, "accept", *result.proposals)
    assert apply_accepted(access).stale == []
    return files(access)


def test_a_folder_is_queued_once_and_lands_exactly(owner, tmp_path):
    put(owner, BEFORE)
    first = compare(owner, write(tmp_path, AFTER))
    assert (len(first.proposals), first.skipped, files(owner)) == (6, [], BEFORE)
    again = compare(owner, tmp_path)
    assert again.proposals == []
    assert ["pending" in item["why"] for item in again.skipped] == [True] * 6
    assert land(owner, first) == AFTER
    assert compare(owner, tmp_path).proposals == []


def test_what_is_empty_missing_or_unreadable_is_not_a_deletion(owner, tmp_path):
    put(owner, BEFORE)
    for path in (tmp_path, tmp_path / "missing"):
        with pytest.raises(Invalid):
            compare(owner, path)
    (write(tmp_path, BEFORE) / "ops.md").write_bytes(b"caf\xe9 au lait")
    result = compare(owner, tmp_path)
    assert (result.proposals, [item["path"] for item in result.skipped]) == ([], ["ops.md"])


def test_what_is_hidden_in_the_other_store_is_not_a_deletion(owner):
    put(owner, {"/team/a.md": "one\n", "/b.md": "two\n"})
    other = create_store(operator(), "other")
    put(other, {"/team/a.md": "one\nmore\n", "/secret.md": "hush\n"})
    grant(other, User.objects.get(id=owner.actor.id), "auditor", "/team/")
    result = propose_rewrite(owner, store_rewrite(owner, open_store(owner.actor, other.store.id)))
    assert ([p.title for p in result.proposals], result.skipped) == (["Add “more” to /team/a.md"], [])


def test_a_dreams_output_does_not_undo_later_changes(owner):
    put(owner, {"/ops.md": OPS, "/pets.md": "The vet is Oakhill Clinic.\n"})
    see_through(dream := start_dream_with_output(owner, [converse(owner, ("user", "hello")).id], "any", ""))
    dream.refresh_from_db()
    output = open_store(operator(), dream.output_store_id)
    put(output, {"/ops.md": OPS.replace("01:30", "03:00")})
    put(owner, {"/ops.md": OPS + "- Later.\n", "/pets.md": None, "/new.md": "New.\n"})
    now = land(owner, propose_rewrite(owner, store_rewrite(owner, output)))
    now.pop("/MEMORY.md", None)
    assert now == {"/ops.md": OPS.replace("01:30", "03:00") + "- Later.\n", "/new.md": "New.\n"}
    assert propose_rewrite(owner, store_rewrite(owner, output)).proposals == []


def test_the_page_takes_a_zip_and_refuses_the_rest(owner, auditor):
    put(owner, {"/team/a.md": "one\n"})
    client, url, data = client_of(owner), f"/stores/{owner.store.id}/rewrite/", io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("team/a.md", "one\ntwo\n")
    assert "Add “two” to /team/a.md" in client.post(url, {"zip": SimpleUploadedFile("new.zip", data.getvalue())}).text
    assert client.post(url, {"zip": SimpleUploadedFile("new.zip", b"no zip")}).status_code == 422
    assert client.post(url, {"other": create_store(operator(), "closed").store.id}).status_code == 409
    assert client.post(url, {"dream": "drm_1"}).status_code == 403
    assert client_of(auditor).post(url, {"zip": SimpleUploadedFile("new.zip", data.getvalue())}).status_code == 403


def test_the_command(installation, tmp_path):
    installation.run("import", "--store", "notes", write(tmp_path / "before", BEFORE))
    result = installation.run("compare", "--store", "notes", write(tmp_path / "after", AFTER))
    assert (len(result["proposals"]), result["skipped"]) == (6, [])
    for wrong in ([], [tmp_path / "after" / "ops.md"], ["--from-store", "notes"]):
        failed = installation.attempt("compare", "--store", "notes", *wrong)
        assert (bool(failed.returncode), failed.stderr.count("\n")) == (True, 1)


def test_a_hosted_dream_is_compared_with_its_input_as_it_was(admin, owner, installation, settings, monkeypatch):
    key, url = installation.add_key("host", "--admin"), installation.serve().url
    settings.ANTHROPIC_API_KEY, settings.ANTHROPIC_BASE_URL = key, url
    stores = installation.closing.enter_context(anthropic.Anthropic(api_key=key, base_url=url)).beta.memory_stores
    theirs = stores.create(name="hosted").id
    ops = stores.memories.create(theirs, path="/ops.md", content=OPS)
    messages = [{"role": "user", "content": MOVED, "timestamp": "2099-01-01T10:00:00Z"}]
    body = {"store_id": theirs, "title": "chat", "messages": messages}
    session = SimpleNamespace(**httpx.post(f"{url}/api/sessions", json=body, headers={"x-api-key": key}).json())
    # Our own server does not list sessions in Anthropic's protocol.
    monkeypatch.setattr("anthropic.resources.beta.sessions.Sessions.list", lambda *_, **__: [session])
    monkeypatch.setattr(hosted, "POLL_SECONDS", 0.1)

    with pytest.raises(Invalid, match="linked"):
        hosted.start_hosted_dream(admin)
    add_link(admin, "hosted", theirs)
    with pytest.raises(Forbidden):
        hosted.start_hosted_dream(owner)
    dream_id = hosted.start_hosted_dream(admin)
    with pytest.raises(Invalid, match="never held"):
        hosted.hosted_rewrite(admin, dream_id, wait=True)
    with pytest.raises(Refusal):
        hosted.hosted_rewrite(admin, "drm_unknown")

    put(owner, {"/ops.md": OPS})
    put(owner, {"/ops.md": OPS + "- Later.\n", "/new.md": "New.\n"})
    stores.memories.update(ops.id, memory_store_id=theirs, content=OPS + "- Later.\n")
    stores.memories.create(theirs, path="/new.md", content="New.\n")
    now = land(owner, propose_rewrite(admin, hosted.hosted_rewrite(admin, dream_id)))
    assert (now["/ops.md"], now["/new.md"]) == (OPS.replace("01:30", "03:00") + "- Later.\n", "New.\n")
