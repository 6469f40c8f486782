import pytest

from memoryreview.dreams.local.tidying.calendar import absolute
from tests.dreams.local.tidying.tidied import A_WEDNESDAY


@pytest.mark.parametrize(
    ("said", "saved"),
    [
        ("Yesterday we dropped Redis.", "On 2026-10-13 we dropped Redis."),
        ("The importer has been failing since yesterday.", "The importer has been failing since 2026-10-13."),
        ("In yesterday's call we agreed on Rust.", "In the 2026-10-13 call we agreed on Rust."),
        ("The key was rotated ten days ago.", "The key was rotated on 2026-10-04."),
        ("We moved two weeks ago.", "We moved around 2026-09-30."),
        ("Kofi joined last month.", "Kofi joined in 2026-09."),
        ("Priya took over last week.", "Priya took over in the week of 2026-10-05."),
        ("Starting next Monday we meet every day.", "Starting 2026-10-19 we meet every day."),
        ("The audit is in three days.", "The audit is on 2026-10-17."),
        ('We renamed "Due today" yesterday.', 'We renamed "Due today" on 2026-10-13.'),
        ("Der Router wurde vorgestern getauscht.", "Der Router wurde am 2026-10-12 getauscht."),
        ("Seit gestern ist der Aufzug kaputt.", "Seit dem 2026-10-13 ist der Aufzug kaputt."),
        ("La reunión de ayer se canceló.", "La reunión del 2026-10-13 se canceló."),
        ("Три дня назад обновили ядро.", "2026-10-11 обновили ядро."),
        ("下周一10点开始使用新流程。", "2026-10-19 10点开始使用新流程。"),
        ("昨日、本番を移行した。", "2026-10-13に、本番を移行した。"),
        ("明日から新しい当番表を使う。", "2026-10-15から新しい当番表を使う。"),
    ],
)
def test_a_relative_date_is_written_out_to_fit_its_sentence(said, saved):
    assert absolute(said, A_WEDNESDAY) == saved


@pytest.mark.parametrize(
    "said",
    [
        "The demo is next Friday.",
        "The nightly job loads yesterday's orders.",
        "Standup covers what you did yesterday.",
        "Tokens expire in 30 days.",
        "Today the API is hosted on two nodes.",
        "She cancelled USA Today.",
        "We used `date -d yesterday` there.",
        "We moved it to /reports/today/ for a while.",
        "It was fixed yesterday (2026-03-02).",
        "Invoices went out on the last Friday of the month.",
        "Der Bericht kam am Morgen.",
        "Las copias se hacen por la mañana.",
        "Утром бот присылает план на завтра.",
        "会議の3日前に資料を送った。",
    ],
)
def test_what_is_not_sure_to_be_a_date_stays(said):
    assert absolute(said, A_WEDNESDAY) == said
