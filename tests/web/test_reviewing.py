from memoryreview.review.decide import decide
from memoryreview.review.deciders import require_approvers
from memoryreview.review.models import Verdict
from tests.support.cast import apply_accepted, client_of, suggest
from tests.web.test_pages import url


def test_blame_and_the_receipt_give_both_approvers_comments(owner, member):
    require_approvers(owner, 2)
    proposal = suggest(owner, {"/a.md": "a\n"})
    for name in ("first", "second"):
        proposal.refresh_from_db()
        approver = member("reviewer", name=name)
        decide(approver, proposal.id, Verdict.ACCEPT, shown=proposal.shown, comment=f"<seen> by the {name}")
    receipt = url(owner, "receipt", apply_accepted(owner).changeset.id)
    for page in (url(owner, "blame", "a.md"), receipt):
        html = client_of(owner).get(page).text
        assert "by first and second" in html
        assert all(f"{name}: “&lt;seen&gt; by the {name}”" in html for name in ("first", "second"))


def test_after_an_edit_the_review_goes_on_with_the_proposal_below(owner):
    _, edited, below, _ = (suggest(owner, {f"/{name}.md": name}) for name in "abcd")
    answer = client_of(owner).post(url(owner, "proposal", edited.id), {"shown": edited.shown, "text": "mine"})
    assert answer.url == url(owner, "proposal", below.id)


def test_whoever_cannot_decide_is_told_so_and_offered_no_verdict(owner, auditor):
    page = url(owner, "proposal", suggest(owner, {"/a.md": "a"}).id)
    for access, may in ((owner, True), (auditor, False)):
        html = client_of(access).get(page).text
        assert ('value="accept"' in html, "but not decide it" in html) == (may, not may)
