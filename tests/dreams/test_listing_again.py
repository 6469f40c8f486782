"""Notes that the index lacks are asked about once, however many more appear before anyone answers."""

import pytest

from memoryreview.dreams.control import start_dream
from memoryreview.review.queue import pending
from memoryreview.worker.running import see_through
from tests.support.cast import apply_accepted, files, judge, put


def dream_after_adding(access, numbers):
    put(access, {f"/n{number}.md": f"# Bed {number}\nIt holds {number} plants.\n" for number in numbers})
    see_through(start_dream(access))


@pytest.mark.parametrize(("first", "then"), [(5, 1), (7, 1), (7, 7), (266, 1), (267, 8)])
def test_each_note_gets_one_line(admin, first, then):
    put(admin, {"/MEMORY.md": "# Index\n"})
    dream_after_adding(admin, range(then, then + first))
    dream_after_adding(admin, range(then))
    judge(admin, "accept", *pending(admin))
    apply_accepted(admin)
    text = "".join(files(admin).values())
    assert {text.count(f"(n{number}.md)") for number in range(first + then)} == {1}


def test_a_rejected_batch_does_not_return_with_the_next_note(admin):
    put(admin, {"/MEMORY.md": "# Index\n"})
    dream_after_adding(admin, range(7))
    judge(admin, "reject", *pending(admin))
    dream_after_adding(admin, [7])
    assert [proposal.title for proposal in pending(admin)] == ["n7.md is missing from the index"]
