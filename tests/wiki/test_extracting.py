import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memoryreview.sources.sentences import one_line
from memoryreview.text.compiled import quotes_on
from memoryreview.wiki.extracting import Extract, Text
from memoryreview.wiki.organisations import organisations
from memoryreview.wiki.pages import Subject, extractive_page, render


def quoted(text):
    return [one_line(term.words) for term in Extract(Text("s", "s.md", text)).terms]


@pytest.mark.parametrize(
    "sentence",
    [
        "Notice is thirty (30) days.",
        "The warranty lasts one (1) year.",
        "The Customer gets one (1) seat.",
        "Refunds are made within a month.",
        "Rent is paid monthly.",
        "Either side gives a full week's notice.",
        "The cleaner comes a day per week.",
        "The agent keeps a fifth of the takings.",
        "Rent falls due at the end of each quarter.",
        "We offer same-day repair.",
        "Texas law applies.",
        "Disputes are subject to the Irish courts.",
        "A deal is made between Ana Silva and her lodger.",
        "Holiday work is paid at double time.",
        "The seat of arbitration shall be Singapore.",
        "Claims are heard by the District Court in Oslo.",
        "The deposit is Rs. 1,50,000 in all.",
        "Each party bears half of the cost.",
        "Payment to Acme Co. Ltd. is due by Jan. 5 at the latest.",
        "Subject to clause 4, 30 days are allowed.",
        "Under Section 3.2(a) the fee is 1 000 kr.",
        "Invoices are due on the last business day.",
        "Die Frist beträgt einen Monat und beginnt am 3. des Monats.",
        "Der Mieter zahlt die Kaution von zweitausend Euro.",
        "El plazo de entrega será de quince días para el comprador.",
        "Le préavis est de trois mois pour le locataire.",
        "Il canone è dovuto entro trenta giorni dalla consegna della merce.",
        "O prazo do contrato é de doze meses.",
        "De opzegtermijn van het contract is twee maanden.",
        "Оплата производится в течение десяти дней с даты поставки.",
        "租期为三年。",
        "解約は三ヶ月前までに通知する。",
        "مدة العقد ٣ سنوات.",
    ],
)
def test_a_sentence_with_an_exact_term_is_quoted_whole(sentence):
    assert quoted(f"# T\n\nSome words first. {sentence} Others follow.\n") == [sentence]


@pytest.mark.parametrize(
    "text",
    [
        "12.3 No waiver is effective unless it is in writing.",
        "Sections 4, 7.2 and 9 survive termination.",
        "This may be signed in two or more counterparts, which are one and the same instrument.",
        "Neither of the two parties may (1) assign or (2) subcontract without consent.",
        "No one has rights under the Contracts (Rights of Third Parties) Act 1999.",
        "Once it is due, the amount shall be paid to the Supplier.",
        "Page 3 of 12",
        "Each party is subject to Applicable Law and to the law of its home.",
        "Nothing creates a partnership between the Parties.",
        "Copyright 2019-2026 by its authors.",
        "Go back to step 2 if in doubt.",
        "A court may act in Accordance with its rules.",
        "Definitions ........ 4",
        "Im Übrigen gilt § 536 Abs. 1 für die Rechte des Mieters.",
        "第五条に定める場合を除く。",
    ],
)
def test_boilerplate_is_left_out_though_it_holds_numbers(text):
    assert quoted(f"# T\n\nThe fee is $5.\n\n{text}\n") == ["The fee is $5."]


def test_wrapped_lines_make_one_sentence_and_separate_lines_do_not():
    text = (
        "The Supplier shall deliver the goods to the Buyer within thirty\n(30) days of the Order. It is so.\n\n"
        "Rent: $900\nPets: none\nDeposit: $1,800\n\n"
        "> Interest runs from the day on which the sum fell due, at\n> 4% a year.\n"
    )
    assert quoted(text) == [
        "The Supplier shall deliver the goods to the Buyer within thirty (30) days of the Order.",
        "Rent: $900",
        "Deposit: $1,800",
        "Interest runs from the day on which the sum fell due, at 4% a year.",
    ]


def test_rows_and_items_keep_what_they_cannot_be_read_without():
    text = (
        "| No. | Item | Fee |\n|---|---|---|\n| 1 | Advice | We are glad to quote for it on request. |\n"
        "| 2 | Setup | $900 |\n\n"
        "The buyer may cancel if:\n\n(a) the goods are faulty; or\n\n(b) they are 10 days late.\n\n"
        "Within 5 days the seller shall:\n- collect them\n- refund the price\n\nThat is all.\n"
    )
    assert quoted(text) == [
        *("| No. | Item | Fee |", "|---|---|---|", "| 2 | Setup | $900 |"),
        *("The buyer may cancel if:", "(b) they are 10 days late."),
        *("Within 5 days the seller shall:", "collect them", "refund the price"),
    ]


def test_no_break_spaces_change_neither_headings_nor_terms():
    found = Extract(
        Text("s", "s.md", "# A lease\n\nBy Aster Ltd here. Be kind. Pay within a week.".replace(" ", "\xa0"))
    )
    assert (found.title, len(found.terms)) == ("A lease", 2)


def test_organisations_are_told_from_defined_terms():
    text = "Between Aster & Sons Ltd. and The Birch Company, Inc. The Company, a Group Company, sells it AS IS."
    assert list(organisations(text).values()) == ["Aster & Sons Ltd", "Birch Company, Inc"]
    assert len(organisations("Cedar Tree Foundation, Inc. is known as the Cedar Tree Foundation.")) == 1


PIECES = [
    "\n",
    "\n\n",
    " ",
    "# ",
    "> ",
    "- ",
    "| ",
    "1. ",
    "(a) ",
    "Fee",
    "is",
    "$5",
    ".",
    ":",
    "**",
    "---",
    "```",
    "三年。",
    "\t",
    "\f",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join).filter(str.strip), st.booleans())
def test_whatever_the_text_each_quote_on_its_page_is_in_it(text, everything):
    source = Text("s", "s.md", text)
    assert all(term.words.strip() for term in Extract(source, everything).terms)
    subject = Subject("subject-0", [source], path="/wiki/s.md")
    for page in render(subject, extractive_page(subject)).values():
        assert all(quote in one_line(text) for quote in quotes_on(page))


def placed(text):
    return {one_line(term.words): term.heading for term in Extract(Text("s", "s.md", text)).terms}


def test_the_clause_after_a_list_has_its_own_heading():
    found = placed("# T\n\n1. Use. The Tenant shall:\n(a) paint in 2027.\n\n2. Rent. It is $900.\n")
    assert found == {"The Tenant shall:": "1. Use", "(a) paint in 2027.": "1. Use", "It is $900.": "2. Rent"}


def test_the_value_under_a_label_heads_nothing():
    assert placed("# T\n\nParking:\nFree for guests\n\nThe room is $90.\n") == {"The room is $90.": ""}


def test_a_person_named_among_the_particulars_is_a_term():
    text = "# T\n\n**Tenant:** Ana da Silva\nNote: Read this first\n\nThe rent is $900.\n"
    assert quoted(text) == ["**Tenant:** Ana da Silva", "The rent is $900."]


def test_an_indented_list_may_be_numbered_like_its_clause():
    found = placed("# T\n\n1. Use. The Tenant shall:\n   1. sweep;\n   2. paint in 2027.\n")
    assert found["2. paint in 2027."] == "1. Use"


def test_a_price_in_words_stays_in_its_table():
    assert "| Setup | Waived |" in quoted("| Item | Fee |\n|---|---|\n| Setup | Waived |\n| Storage | $3 |\n")


def test_a_greeting_is_no_title():
    assert Extract(Text("s", "hr/offer.txt", "Dear Ana,\n\nYou start on 2 May.\n")).title == "hr/offer.txt"
