import pytest

from tests.dreams.local.tidying.tidied import STAMP, tidied

NOTE = "# Office\n- Badges open the side door.\n"


@pytest.mark.parametrize(
    ("saved", "left"),
    [
        ("Priya is on leave until 30 September 2026; send approvals to Tom.", ""),
        ("Give out code FALL5. It is valid through the end of November 2026.", ""),
        ("The canteen is closed from 3 to 14 August 2026.\n- Until then, order in.", ""),
        ("Hack (delete after 2026-07-01): restart the proxy by hand.", ""),
        ("The sauna is out of order from 2 to 9 July 2026.", ""),
        ("Ugo is on leave Jul 6-17, 2026.", ""),
        ("No parcels between 2026-07-01 and 2026-07-09.", ""),
        ("Voucher SUN5 is valid 1-31 July 2026.", ""),
        ("Dana is away until June 12.", ""),
        ("The lift is off until 2026-08-01. Post goes to the desk.", "Post goes to the desk."),
        ("No visitors until 2026-08-01; guests always sign in.", "Guests always sign in."),
        ("Marta (on leave until 2026-06-01) owns billing.", "Marta owns billing."),
        ("Der Code gilt bis 30. November 2026. Stammkunden zahlen weniger.", "Stammkunden zahlen weniger."),
        ("La oficina estará cerrada del 1 al 15 de agosto de 2026.", ""),
        ("Промокод ЛЕТО действует до 31.08.2026.", ""),
        ("2026年6月15日之前暂停所有生产发布。", ""),
        ("セールは2026年8月31日まで。送料は500円。", "送料は500円。"),
    ],
)
def test_only_what_has_expired_goes(saved, left):
    outcome = tidied({"/office.md": f"{NOTE}- {saved}\n"})
    assert [draft.kind for draft in outcome.drafts] == ["stale"]
    assert outcome.files["/office.md"] == NOTE + f"- {left}\n" * bool(left)


@pytest.mark.parametrize(
    "saved",
    [
        "The freeze lasts until 2027-03-01.",
        "The freeze lasts until 2027-01-01.",
        "The account is valid until 9999-12-31.",
        "The pool is open until 30 September.",
        "We used Jenkins until 2025-03-01.",
        "Kai has until 2026-06-01 to send the report.",
        "The passport expires on 2026-08-01.",
        "Invoices issued until 2025-12-31 use the old rate.",
        "Until 2026-03-01 use the old endpoint; after that use the new one.",
        "Tom runs billing and is away until 2026-03-01.",
        'The banner reads "Sale until 2026-01-31".',
        "Bis zum 15.06.2026 den Mietvertrag unterschreiben.",
        "Купить подарок до 5 июня 2026 года.",
        "2025年3月1日之前注册的用户保留原价。",
        "2026年6月30日までに報告書を提出する。",
    ],
)
def test_history_tasks_and_what_still_holds_stay(saved):
    assert not tidied({"/office.md": f"{NOTE}- {saved}\n"}).drafts


@pytest.mark.parametrize(
    "note",
    [
        "No merges until 2026-03-05.\n\n**Why:** mobile is cutting a release.\n",
        "---\nexpires: 2026-04-01\n---\nHold back large merges.\n",
        "# Merge freeze\nValid until 2026-04-01.\n\nHold back large merges.\n",
    ],
)
def test_an_expired_note_goes_with_its_index_line(note):
    kept = {"/MEMORY.md": "- [Office](office.md)\n", "/office.md": NOTE}
    files = kept | {"/MEMORY.md": "- [Office](office.md)\n- [Freeze](freeze.md)\n", "/freeze.md": note}
    assert tidied(files).files == kept


def test_a_section_goes_by_the_date_in_its_heading_unless_it_holds_a_standing_rule():
    section = "\n## Parking during the works (until 2026-09-01)\n- Park in lot C.\n"
    assert tidied({"/office.md": NOTE + section}).files["/office.md"] == NOTE
    assert not tidied({"/office.md": f"{NOTE}{section}- Never block the ramp.\n"}).drafts


def test_a_relative_end_date_expires_without_being_dated_first():
    outcome = tidied({"/office.md": f"{STAMP}{NOTE}- The lift is closed until tomorrow.\n"})
    assert outcome.files["/office.md"] == STAMP + NOTE


def test_the_index_line_of_a_note_that_stays_loses_what_has_expired():
    files = {
        "/MEMORY.md": "- [Office](office.md) — badges; lift closed until 2026-08-01\n",
        "/office.md": f"{NOTE}- The lift is closed until 2026-08-01.\n",
    }
    assert tidied(files).files == {"/MEMORY.md": "- [Office](office.md) — badges\n", "/office.md": NOTE}
