import pytest
from hypothesis import given
from hypothesis import strategies as st

from memoryreview.questions.facts import Fact, Wording

HELD = [
    ("30 days", "Pay within **30 days**."),
    ("30 days", "within 30\n  DAYS of the invoice"),
    ("30 days", "thirty (30) days"),
    ("30 days", "a 30-day notice"),
    ("30 days", "30\u00a0days"),
    ("thirty (30) days", "30 days"),
    ("120 days", "one hundred and twenty days"),
    ("45 days", "forty-five days"),
    ("2,500 users", "two thousand five hundred users"),
    ("$12500", "a fee of $12,500.00, yearly"),
    ("1.5%", "1.5 per cent"),
    ("1.10", "pinned to v1.10."),
    ("5 GB", "5GB"),
    ("1 March 2026", "from March 1st, 2026"),
    ("until 2026-03-01", "until 1 March 2026"),
    ("31 Jan 2026", "on 2026-01-31"),
    ("2026/09/01", "Sept. 1, 2026"),
    ("Zürich", "in ZURICH"),
    ("-18 °C", "kept at −18°C"),
    ("30日", "支払期限は30日です"),
    ("３０日", "30日以内"),
    ("make deploy", "run `make deploy`"),
    ("5432", "port=5432"),
    ("5432", "db.internal:5432"),
    ("30 days", "Notice:\n- 30 days"),
    ("2026", "signed on 2026-03-01"),
    ("3.11", "python3.11"),
    ("8080", "127.0.0.1:8080"),
]
NOT_HELD = [
    ("30 days", "130 days"),
    ("30 days", "1,030 days"),
    ("30 days", "2.30 days"),
    ("30 days", "15-30 days"),
    ("30 days", "30 business days"),
    ("30 days", "one hundred thirty days"),
    ("five days", "twenty-five days"),
    ("six days", "sixty days"),
    ("$500", "$500,000"),
    ("$500", "€500"),
    ("$5", "$5 million"),
    ("5%", "0.5%"),
    ("5%", ".5%"),
    ("5%", "5 days"),
    ("1.1", "1.10"),
    ("1.10", "1.10.2"),
    ("18 °C", "-18 °C"),
    ("no", "notice"),
    ("C++", "C and C#"),
    ("refundable", "non-refundable"),
    ("1 March 2026", "11 March 2026"),
    ("3 April 2026", "03/04/2026"),
    ("30日", "130日"),
    ("http", "https"),
    ("30", "at 10:30"),
    ("...", "..."),
]


@pytest.mark.parametrize(("fact", "text"), HELD)
def test_another_spelling_holds_the_fact(fact, text):
    assert Fact(fact).is_in(Wording(text))


@pytest.mark.parametrize(("fact", "text"), NOT_HELD)
def test_a_part_of_a_figure_or_word_does_not(fact, text):
    assert not Fact(fact).is_in(Wording(text))


@given(st.lists(st.sampled_from([*" \n-.,$%(é日ß٣", "1", "000", "May", "one", "non-", "hundred", "2026"])).map("".join))
def test_a_text_holds_itself(text):
    fact = Fact(text)
    assert fact.is_in(Wording(f"Here {text}")) == fact.is_in(Wording(text)) == fact.has_words
