import pytest

from tests.dreams.local.dreaming import dreamt, session

RULE = "Never rebase a branch that others have pulled"
GIT = f"# Git\n- {RULE}.\n- Tags are signed.\n"


def tips(*lines):
    return "# Tips\n" + "".join(f"{line}\n" for line in lines) + "- The kettle trips the fuse.\n"


def test_a_removal_relies_on_the_kept_lines_and_quotes_both():
    outcome = dreamt({"/git.md": GIT, "/tips.md": tips(f"* **{RULE.lower()}!**")})
    (draft,) = outcome.drafts
    assert outcome.files == {"/git.md": GIT, "/tips.md": tips()}
    assert [(kept.path, kept.start, kept.end) for kept in draft.relies_on] == [("/git.md", 1, 2)]
    assert [quote.path for quote in draft.quotes] == ["/tips.md", "/git.md"]


@pytest.mark.parametrize(
    ("kept", "copy"),
    [
        (f"{RULE}, because it breaks their history.", f"{RULE}."),
        (f"Merging is fine. {RULE}.", f"{RULE}."),
        ("Do not force-push the release branch.", "Never force-push a release branch."),
        ("Freight quotes go out on Mondays.", "On Mondays freight quotes go out."),
        ("Crates must never be stacked on the ramp.", "Never stack crates on the ramp."),
        ("Export papers are verified by Noor on arrival.", "Noor verifies export papers on arrival."),
        ("Empty crates are sent back after each run.", "Send empty crates back after every run."),
        ("We pack glass in straw crates.", "Pack glass in straw crates."),
        ("Счёт за аренду приходит почтой.", "Счет за аренду приходит почтой."),
        ("仓库盘点在每个季度末进行。", "仓库盘点在每个季度末进行"),
        ("Счета выставляем в конце месяца.", "счета выставляем в конце месяца"),
    ],
)
def test_the_copy_that_says_no_more_goes(kept, copy):
    files = {"/a.md": f"# Work\n- {kept}\n- Tags are signed.\n", "/tips.md": tips(f"- {copy}")}
    assert dreamt(files).files == files | {"/tips.md": tips()}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Exports time out after 30 seconds.", "Exports time out after 300 seconds."),
        ("The exporter compresses large files.", "The exporter never compresses large files."),
        ("Prefer tabs over spaces in scripts.", "Prefer spaces over tabs in scripts."),
        ("The gateway calls the ledger directly.", "The ledger calls the gateway directly."),
        ("Deploys need a second approval.", "Deploys need a second approval, unless the site is down."),
        ("The ledger is called by the gateway.", "The ledger calls the gateway."),
        ("Export papers were signed by Noor.", "Noor signs export papers."),
        ("Export papers may be signed by Noor.", "Noor signs export papers."),
        ("Export papers are filled by Noor.", "Noor files export papers."),
        ("Deploys need a second approval.", "Friday deploys need a second approval."),
        ("Clean the tree with `git clean -x`.", "Clean the tree with `git clean -X`."),
        ("Alert when free space < 10 GB.", "Alert when free space > 10 GB."),
        ("生鲜商品支持到店自提。", "生鲜商品不支持到店自提。"),
    ],
)
def test_sentences_that_differ_in_meaning_both_stay(one, other):
    notes = {"/a.md": f"# Work\n- {one}\n- Tags are signed.\n", "/tips.md": tips(f"- {other}")}
    assert dreamt(notes).files == notes


SAME = "- Backups are copied to cold storage overnight.\n"


@pytest.mark.parametrize(
    "files",
    [
        {"/a.md": f"# Hosts\n## Atlas\n{SAME}- Two cores.\n## Borealis\n{SAME}- Big disk.\n"},
        {"/staging.md": f"{SAME}- Two cores.\n", "/production.md": f"{SAME}- Big disk.\n"},
        {"/hosts/atlas.md": f"# Atlas\n{SAME}", "/hosts/borealis.md": f"# Borealis\n{SAME}"},
        {"/a.md": f"# Atlas\n{SAME}- Memory is 8 GB.\n", "/b.md": f"# Borealis\n{SAME}- Memory is 64 GB.\n"},
        {"/a.md": f"# Heron Press\n{SAME}- Two cores.\n", "/b.md": f"# Plover Mills\n{SAME}- Big disk.\n"},
        {"/a.md": f"# Hosts\n- Atlas\n  {SAME}  - Two cores.\n- Borealis\n  {SAME}  - Big disk.\n"},
        {
            "/a.md": "# Search\nOwned by the data platform team.\nFast.\n",
            "/b.md": "# Mail\nOwned by the data platform team.\n",
        },
        {"/a.md": "# Upgrade\n1. Restart the queue workers.\n2. Migrate.\n3. Restart the queue workers.\n"},
        {"/MEMORY.md": f"- [Git](git.md) — {RULE}\n", "/git.md": f"---\ndescription: {RULE}\n---\n{RULE}.\n"},
        {"/logs/2026/01/02.md": f"- {RULE}.\n- Lunch.\n", "/git.md": GIT},
    ],
)
def test_the_same_words_stay_where_they_serve_another_subject_or_purpose(files):
    assert dreamt(files).drafts == []


@pytest.mark.parametrize("explanation", ["**Why:** it cost us a day.", "  - It cost us a day."])
def test_the_copy_with_something_hanging_under_it_is_kept(explanation):
    explained = tips(f"- {RULE}.", explanation)
    outcome = dreamt({"/git.md": GIT, "/tips.md": explained})
    assert outcome.files == {"/git.md": "# Git\n- Tags are signed.\n", "/tips.md": explained}


def test_a_heading_goes_with_its_last_passage():
    outcome = dreamt({"/git.md": GIT, "/z.md": f"# Office\n\nDoors lock at six.\n\n## Branches\n\n- {RULE}.\n"})
    assert outcome.files["/z.md"] == "# Office\n\nDoors lock at six.\n"


def test_a_note_that_would_be_empty_goes_with_its_index_line():
    index = "- [Git](git.md) — habits\n"
    outcome = dreamt(
        {"/MEMORY.md": index + "- [Rebase](rebase.md) — when\n", "/git.md": GIT, "/rebase.md": f"{RULE}.\n"}
    )
    assert len(outcome.drafts) == 1
    assert outcome.files == {"/MEMORY.md": index, "/git.md": GIT}


def test_of_two_equal_notes_the_listed_one_stays():
    note = "# Restore\n1. Stop the app.\n```sh\nmake restore\n```\n"
    files = {"/MEMORY.md": "- [Restore](restore.md)\n", "/restore.md": note}
    assert dreamt(files | {"/a-copy.md": note}).files == files


def test_a_note_that_others_link_to_is_never_deleted():
    files = {"/git.md": GIT + "- See [[rebase]].\n", "/rebase.md": f"{RULE}.\n"}
    assert dreamt(files).files["/rebase.md"] == f"{RULE}.\n"


def test_a_corrected_line_takes_its_copy_along():
    line = "- Feature branches are deleted after 30 days."
    outcome = dreamt(
        {"/git.md": f"{GIT}{line}\n", "/tips.md": tips(line)}, session("feature branches are deleted after 7 days now")
    )
    assert len(outcome.drafts) == 1
    assert outcome.files == {"/git.md": f"{GIT}{line.replace('30', '7')}\n", "/tips.md": tips()}
