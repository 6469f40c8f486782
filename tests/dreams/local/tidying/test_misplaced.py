import pytest

from tests.dreams.local.dreaming import dreamt, session
from tests.dreams.local.tidying.tidied import tidied

LINK = "- [Alerts](alerts.md) — thresholds\n"
STEPS = "".join(f"{step}. Drain node {step}, patch it, and wait until it reports healthy.\n" for step in range(1, 9))
HOOK = "- [Patching nodes](patching-nodes.md) — Drain node 1, patch it, and wait until it reports healthy\n"


def with_index(text):
    return {"/MEMORY.md": text, "/alerts.md": "Errors page at once.\n"}


def test_a_page_moves_word_for_word_and_leaves_an_index_line():
    after = tidied(with_index(f"# Memory\n{LINK}\n## Patching nodes\n{STEPS}")).files
    assert after["/patching-nodes.md"] == f"# Patching nodes\n{STEPS}"
    assert after["/MEMORY.md"] == f"# Memory\n{LINK}{HOOK}"


def test_a_runbook_moves_however_terse_its_steps():
    steps = "".join(f"{step}. Open valve {step}.\n" for step in range(1, 7))
    assert tidied(with_index(f"{LINK}\n## Draining\n{steps}")).files["/draining.md"] == f"# Draining\n{steps}"


def test_an_about_inside_a_title_does_not_keep_a_page_in_the_index():
    assert "/all-about-nodes.md" in tidied(with_index(f"{LINK}\n## All about nodes\n{STEPS}")).files


def test_a_moved_page_and_a_new_note_get_a_name_and_an_index_line_each():
    files = with_index(f"{LINK}\n## Encrypt old tape backups offsite\n{STEPS}")
    said = session("from now on encrypt old tape backups offsite with a fresh vault key each quarter")
    after = dreamt(files, said).files
    assert after.keys() - files.keys() == {f"/encrypt-old-tape-backups-offsite{end}.md" for end in ("", "-2")}


def test_its_heading_stays_in_an_index_that_is_grouped_by_headings():
    after = tidied(with_index(f"## Patching nodes\n{STEPS}\n## Paging\n{LINK}")).files
    assert after["/MEMORY.md"] == f"## Patching nodes\n{HOOK}\n## Paging\n{LINK}"


def test_a_page_without_a_heading_goes_by_its_lead_in_and_takes_a_free_name():
    after = tidied(with_index(f"{LINK}\nPatching nodes:\n{STEPS}") | {"/patching-nodes.md": "Ask Ines.\n"}).files
    assert after["/patching-nodes-2.md"] == f"Patching nodes:\n{STEPS}"


@pytest.mark.parametrize(
    "index",
    [
        f"## Patching nodes\n{STEPS}",
        f"{LINK}## Patching nodes\n{STEPS}## Team\n- Ines leads.\n## Tools\n- We use Ansible.\n",
        f"{LINK}## Critical rules\n{STEPS}",
        f"{LINK}## Patching nodes\n1. Drain.\n2. Patch.\n",
        f"{LINK}## Patching nodes\n{STEPS}\nThe last node was patched yesterday.\n",
    ],
)
def test_what_belongs_in_the_index_or_would_change_its_meaning_stays(index):
    assert not tidied(with_index(index)).drafts
