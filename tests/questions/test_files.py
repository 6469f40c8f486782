import csv
import io
from contextlib import suppress

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from memoryreview.errors import Refusal
from memoryreview.questions.files.reading import read_questions

CLEAN = [("When, at the latest?", ["30 days", "$12,500"]), ("Which café?", ["1.10"])]
ROWS = 'question,fact\n"When, at the latest?",30 days\n"When, at the latest?","$12,500"\nWhich café?,1.10\n'
SHEETS = {
    "a fact to a row": ROWS,
    "a fact to a column": 'Question,Fact 1,Fact 2\n"When, at the latest?",30 days,"$12,500"\nWhich café?,1.10,\n',
    "columns without names": "question;facts;\nWhen, at the latest?;30 days;$12,500\nWhich café?;1.10;\n",
    "a fact to a line": 'QUESTION\tFACTS\r\nWhen, at the latest?\t"30 days\n$12,500"\r\nWhich café?\t1.10\r\n',
    "a list in a cell": 'question;facts\nWhen, at the latest?;"1. 30 days\n2. $12,500"\nWhich café?;• 1.10\n',
    "semicolons in a cell": 'question,facts\n"When, at the latest?","30 days; $12,500"\nWhich café?,1.10\n',
    "merged cells": "Question;Fact\nWhen, at the latest?;30 days\n;$12,500\nWhich café?;1.10\n",
    "sep=": "sep=|\nquestion|fact\nWhen, at the latest?|30 days|$12,500\nWhich café?|1.10",
    "title and empty rows": "Questions, facts and figures;;\n;;\n\n;Question;Expected facts\n;;\n"
    ";When, at the latest?;30 days\n;;$12,500\n;;\n;Which café?;1.10\n;;\n",
    "a title like a header": "Our questions,and their facts\n" + ROWS,
    "a title in quotes": '"Memory" tests\n' + ROWS,
    "other columns": "Question ID;Facts;Notes;Question\n1;30 days;x;When, at the latest?\n"
    '1;$12,500;;When, at the latest?\n2;"=""1.10""";;Which café?\n',
    "no header": "When, at the latest?\t30 days\t$12,500\nWhich café?\t1.10\n",
    "a repeated header": ROWS.replace("Which", "question,fact\nWhich"),
    "old line ends": ROWS.replace("\n", "\r"),
}
TREES = {
    "a list": "- question: When, at the latest?\n  facts:\n  - 30 days\n  - $12,500\n"
    "- {Question: 'Which café?', Fact: 1.10}",
    "under a key": "title: Ours\nquestions:\n- question: When, at the latest?\n  facts: |\n    30 days\n    $12,500\n"
    "- question: Which café?\n  facts: [1.10]  # pinned",
    "a mapping": "When, at the latest?: [30 days, '$12,500']\nWhich café?: 1.10\n",
    "json": '[{"question":"When, at the latest?","facts":["30 days","$12,500"]},\n\t'
    '{"question":"Which caf\\u00e9?","facts":[1.10]}]',
}


def read(text, name="q.csv", encoding="utf-8"):
    return [(entry.question, entry.facts) for entry in read_questions(name, text.encode(encoding)).entries]


@pytest.mark.parametrize("form", [*SHEETS, *TREES])
def test_every_form_loads_like_the_clean_one(form):
    text, name = (SHEETS[form], "Q.CSV") if form in SHEETS else (TREES[form], "q.yml")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert read(text, name, encoding) == CLEAN


def test_yaml_values_stay_as_typed():
    typed = ["1.10", "no", "2026-03-01", "010", "1e3", "12:30", "null", "1_000", "Notice: 30 days"]
    assert read("- question: 2026\n  facts:\n" + "".join(f"  - {t}\n" for t in typed), "q") == [("2026", typed)]


def test_a_semicolon_stays_where_the_file_has_another_way_to_list_facts():
    assert read("question,facts\nA?,x; y\nA?,z") == [("A?", ["x; y", "z"])]
    assert read("question,fact\nA?,x; y") == [("A?", ["x; y"])]


def test_what_was_passed_over_is_told():
    notes = read_questions("q.csv", b"question,facts,owner\nA?,x; y,Kim\nB?,3/1/2026,").notes
    assert "owner" in notes[0] and "semicolon" in notes[1] and "Line 3: “3/1/2026”" in notes[2]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("q.csv", b" \n", "holds no questions"),
        ("q.csv", b"question,facts\n", "holds no questions"),
        ("q.csv", b"name,price\nTea,3", "names the columns"),
        ("q.csv", b"question,facts\nFee?,$12,500", "Line 2: “$12,500” could be one cell or two"),
        ("q.csv", b"question,facts\nFor Acme, what fee?,3", "Line 2: “For Acme,what fee?” could be"),
        ("q.csv", b"question,facts\nA?,x\n\nB?,", "Line 4: “B?” has no facts"),
        ("q.csv", b"question,facts\n,x", "Line 2 has facts but no question"),
        ("q.csv", b'question,facts\nA?,"x\nB?,y', "Line 2 is not valid CSV"),
        ("q.csv", b"question,query,facts\nA?,B?,x", "both “question” and “query”"),
        ("q.csv", b"question,facts\nA?,#NAME?", "spreadsheet's error"),
        ("q.csv", b"question,facts\nA?,--", "no word or figure"),
        ("q.csv", b"question,facts\nA?,caf\xe9", "Save it as UTF-8"),
        ("q.xlsx", b"PK\x03\x04", "workbook"),
        ("q.csv", b"question,facts\n" + b"".join(b"Q%d?,x\n" % n for n in range(2001)), "2,000 questions at most"),
        ("q.csv", b"x" * (5 * 2**20), "4 MB at most"),
        ("q.yaml", b"- question: Fee?\n  facts: [$12,500]", "Line 2: “$12,500” could be one fact or two"),
        ("q.yaml", b"- question: When?\n  facts: [March 1, 2026]", "“March 1, 2026” could be"),
        ("q.yaml", b"- question: Where?\n  facts:\n  - Suite #410", "Line 3: YAML takes “#410” for a comment"),
        ("q.yaml", b"- question: Where?\n  facts:\n  - x\n  - #ops", "Line 4: YAML takes “#ops” for a comment"),
        ("q.yaml", b"- question: A?\n  facts: x\n  question: B?", "Line 3: “question” comes twice"),
        ("q.yaml", b"- question: A?\n\tfacts: x", "Line 2 is not valid YAML"),
        ("q.yaml", b"- facts: x", "no “question:”"),
        ("q.yaml", b"[" * 100, "nested more than"),
        ("q.yaml", b"&a [*a]", "each entry needs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_doubtful_file_is_refused_with_its_cause(name, data, cause):
    with pytest.raises(Refusal) as refusal:
        read_questions(name, data)
    assert cause in str(refusal.value) and str(refusal.value).startswith(name)


WORDS = st.from_regex(r"x[a-c0-9,;|\"'#:é]{0,6}", fullmatch=True)
SETS = st.dictionaries(WORDS.map("{} y?".format), st.lists(WORDS, min_size=1, max_size=3, unique=True), min_size=1)


@given(SETS, st.sampled_from(",;\t"))
def test_what_a_writer_saves_is_read_back(questions, delimiter):
    sheet = io.StringIO()
    rows = [(question, fact) for question, facts in questions.items() for fact in facts]
    csv.writer(sheet, delimiter=delimiter).writerows([("question", "fact"), *rows])
    tree = yaml.safe_dump([{"question": question, "facts": facts} for question, facts in questions.items()])
    assert read(sheet.getvalue()) == read(tree, "q.yaml") == list(questions.items())


@given(st.lists(st.sampled_from([*',;"\n\t[]{}-:#&*?! \0', "question", "facts", "a", "sep=", ": "])).map("".join))
def test_nothing_crashes_a_reader(text):
    for name in ("q.csv", "q.yaml"):
        with suppress(Refusal):
            assert all(question and facts for question, facts in read(text, name))
