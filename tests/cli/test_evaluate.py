import pytest

CASES = """
- id: day
  kind: correction
  written: 1 March 2026
  memory:
    /deploy.md: |
      - Deploys go out on Tuesdays at 07:15.
  sessions:
    - title: Release
      messages:
        - {role: user, timestamp: 2026-03-09T10:00:00Z, content: "No, deploys go out on Thursdays now."}
  expect: {present: [thursdays], absent: [Tuesdays], keep: [07:15], max_proposals: 1}
- id: wrongly-labelled
  kind: duplicate
  memory: {/a.md: "- Never edit a merged migration by hand.\\n", /b.md: "- Never edit a merged migration by hand.\\n"}
  expect: {flagged: [migration], never: [merged]}
"""


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_cases_are_scored_in_a_scratch_database(installation, encoding, newline):
    (installation.folder / "cases.yaml").write_text(CASES, encoding, newline=newline)
    scored = installation.run("evaluate", "cases.yaml")
    assert [(row["kind"], row["solved"], row["harmed"], row["proposals"]) for row in scored["kinds"]] == [
        ("correction", 1, 0, 1),
        ("duplicate", 0, 1, 1),
    ]
    assert scored["results"][1]["missed"] == ["flagged: migration"]
    assert not installation.home.exists()


def test_claude_is_asked_only_when_named(installation, claude):
    (installation.folder / "cases.yaml").write_text(CASES)
    assert "needs ANTHROPIC_API_KEY" in installation.attempt("evaluate", "cases.yaml", "--engine", "claude").stderr
    installation.env |= claude.env
    assert (installation.run("evaluate", "cases.yaml")["tokens"], claude.requests) == (0, [])
    assert installation.run("evaluate", "cases.yaml", "--engine", "claude", "--model", "other")["tokens"] > 0
    assert {request.body["model"] for request in claude.requests} == {"other"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("1 March 2026", "01/03/2026", "one day"),
        ("[thursdays]", "['(']", "regular expression"),
        ("keep", "kept", "kept"),
    ],
)
def test_a_bad_case_is_refused_with_its_cause(installation, old, new, cause):
    (installation.folder / "cases.yaml").write_text(CASES.replace(old, new))
    done = installation.attempt("evaluate", "cases.yaml")
    assert (done.returncode, cause in done.stderr, done.stderr.count("\n")) == (1, True, 1)
