from memoryreview.text.document import Document
from memoryreview.text.passages import Form, passages


def read(text):
    return passages(Document.parse(text))


def test_forms_and_extents():
    found = read("---\na: b\n---\n# T\nWrapped\nline.\nNext.\n- item\n  goes on\n1. step\n\n```\n- code\n\n```\n")
    assert [(each.form, each.start, each.end) for each in found] == [
        (Form.PROSE, 4, 6),
        (Form.PROSE, 6, 7),
        (Form.BULLET, 7, 9),
        (Form.STEP, 9, 10),
        (Form.VERBATIM, 11, 15),
    ]
    assert {each.section for each in found} == {3}


def test_parents():
    found = read(
        "Rule.\n\n**Why:** a.\n\n**How to apply:** b.\n"
        "# B\nLead:\n- x\n  - y\n- z\n\nFree.\n# C\n| h |\n|---|\n| r |\n| s |\n"
    )
    assert {each.text: each.parent.text for each in found if each.parent} == {
        "**Why:** a.": "Rule.",
        "**How to apply:** b.": "Rule.",
        "x": "Lead:",
        "y": "x",
        "z": "Lead:",
        "| r |": "| h |",
        "| s |": "| h |",
    }
