"""Pages say where their reader stands, and what to do next."""

from memoryreview.accounts.models import User
from memoryreview.dreams.control import start_dream
from memoryreview.mirrors.models import Link
from memoryreview.worker.running import see_through
from tests.support.cast import client_of, put
from tests.web.test_pages import url


def test_someone_limited_to_a_folder_is_told_so(owner, member):
    pages = [client_of(access).get(url(owner, "files")).text for access in (owner, member("reviewer", "/team/"))]
    assert ["only /team/" in html for html in pages] == [False, True]


def test_an_empty_dream_offers_the_next_steps_that_the_reader_may_take(owner, auditor):
    put(owner, {"/MEMORY.md": "# Notes\n"})
    see_through(dream := start_dream(owner))
    for access, may in ((owner, True), (auditor, False)):
        html = client_of(access).get(url(owner, "dream", dream.id)).text
        assert ("See what can be relied on" in html, "Import transcripts" in html) == (True, may)


def test_the_overview_follows_a_link_from_its_first_reading_to_a_failure(owner, reviewer, claude_project):
    User.objects.filter(id=owner.actor.id).update(is_admin=True)
    client = client_of(owner)
    linked = client.post("/link/", {"folder": claude_project}, follow=True)
    assert ("what is linked" in linked.text, "Dream now" in linked.text) == (True, False)
    Link.objects.update(store=owner.store, error="The disk has gone.")
    pages = [client_of(access).get(url(owner, "store")).text for access in (owner, reviewer)]
    assert ["is not in step. The disk has gone." in html for html in pages] == [True, False]


def test_a_folder_in_nobodys_home_is_refused(owner):
    assert client_of(owner).post(url(owner, "links"), {"folder": "~no-such-account/notes"}).status_code == 422


def test_a_refusal_leads_back_only_within_the_site(owner):
    for referer, back in (("http://testserver/inbox/", True), ("http://testserver.example/", False)):
        answer = client_of(owner).post(url(owner, "dreams"), {"chosen": ""}, headers={"Referer": referer})
        assert (answer.status_code, f'href="{referer}"' in answer.text) == (400, back)


def test_a_refused_grant_is_shown_again_no_wider_than_it_was_typed(owner):
    form = {"agent": "mistyped", "rights": "read", "prefix": "/team/"}
    html = client_of(owner).post(url(owner, "access"), form).text
    assert ('value="/team/"' in html, '"read" checked' in html, '"propose" checked' in html) == (True, True, False)


def test_an_owner_is_not_shown_the_names_of_other_stores_agents(owner, agent):
    agent("read", name="ours")
    agent("", name="theirs")
    assert list(client_of(owner).get(url(owner, "access")).context["agent_names"]) == ["ours"]
