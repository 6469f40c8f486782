from tests.support.cast import apply_accepted, judge, put, suggest


def test_each_line_leads_to_its_version_and_proposal(owner, reviewer, agent):
    first = put(owner, {"/a.md": "one\ntwo\n"}).versions[0]
    judge(reviewer, "accept", proposal := suggest(owner, {"/a.md": "one\ntwo\nthree\n"}, "Count on"))
    apply_accepted(reviewer)
    written, applied = (
        agent("read").get("/api/blame", {"store_id": owner.store.id, "path": "/a.md"}).json()["stretches"]
    )
    assert (written["line"], written["lines"], written["version_id"]) == (1, ["one", "two"], first.id)
    assert written["proposal"] is None
    assert (applied["line"], applied["lines"]) == (3, ["three"])
    assert applied["proposal"] == {"id": proposal.id, "number": 1, "title": "Count on", "accepted_by": ["reviewer"]}
