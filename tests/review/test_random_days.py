"""Random days of applying and undoing, against a model in which memory is a set of facts."""

import random

import pytest

from memoryreview.errors import Conflict
from memoryreview.review.blame import blame
from memoryreview.review.models import Proposal
from memoryreview.review.undoing import plans
from memoryreview.stores.browse import read_file
from tests.review.test_undoing import land, rename, undo
from tests.support.cast import files, put, suggest


class Days:
    """Every line is unique, and each change adds some and removes others."""

    def __init__(self, access, seed):
        self.access, self.random, self.count = access, random.Random(seed), 0
        self.end = self.random.choice(["\n", "\r\n"])
        self.changes = {}  # By proposal or changeset: the lines that it added, and those that it removed.
        self.moments = []
        self.note(put(access, {path: self.line() + self.line() for path in ("/a.md", "/b.md")}).changeset, set())

    def line(self):
        self.count += 1
        return f"fact {self.count}{self.end}"

    def lines(self):
        found = [line for text in files(self.access).values() for line in text.splitlines(keepends=True)]
        assert len(found) == len(set(found))
        return set(found)

    def states(self):
        return dict(Proposal.objects.filter(state__in=["applied", "reverted"]).values_list("id", "state"))

    def note(self, changeset, before):
        if changeset:
            now = self.lines()
            self.changes[changeset.id] = (now - before, before - now)
            self.moments.append((changeset.version_count, files(self.access), self.states()))

    def edited(self):
        """One more line in a file, in place of another or not."""
        path = self.random.choice(sorted(files(self.access)) or ["/a.md"])
        lines = files(self.access).get(path, "").splitlines(keepends=True)
        at = self.random.randint(0, len(lines))
        end, new = at + (self.random.random() < 0.3), self.line()
        return {path: "".join([*lines[:at], new, *lines[end:]])}, ({new}, set(lines[at:end]))

    def write(self):
        return put(self.access, self.edited()[0]).changeset

    def move(self):
        path = min(files(self.access), default=None)
        return path and rename(self.access, path, f"/m{self.line().split()[1]}.md").changeset

    def apply(self):
        drafts = [self.edited() for _ in range(self.random.randint(1, 3))]
        proposals = [suggest(self.access, texts) for texts, _ in drafts]
        self.changes |= {proposal.id: change for proposal, (_, change) in zip(proposals, drafts, strict=True)}
        return land(self.access, *proposals)

    def revert(self):
        target = self.random.choice(list(self.changes)[-8:])
        before, (added, removed) = self.lines(), self.changes[target]
        for done_already in Proposal.objects.filter(changeset=target, state="reverted"):
            removed = removed - self.changes[done_already.id][1]
        try:
            made = undo(self.access, plans.revert_proposal if "prop_" in target else plans.revert_changeset, target)
        except Conflict:
            assert self.lines() == before
            return None
        assert self.lines() == before - added | removed
        return made

    def restore(self):
        moment, then, states = self.random.choice(self.moments)
        try:
            made = undo(self.access, plans.restore_store, moment)
        except Conflict:
            assert files(self.access) == then
            return None
        assert files(self.access) == then
        assert self.states() == dict.fromkeys(self.states(), "reverted") | states
        return made

    def check(self):
        lines = self.lines()
        for proposal_id, state in self.states().items():
            assert state == "applied" or not self.changes[proposal_id][0] & lines
        for stretches in blame(self.access, [read_file(self.access, path) for path in files(self.access)]):
            for stretch in (stretch for stretch in stretches if stretch.proposal):
                assert {line + self.end for line in stretch.lines} == self.changes[stretch.proposal.id][0]


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 39])
def test_undoing_changes_exactly_its_own_lines_and_states_follow_the_files(owner, seed):
    days = Days(owner, seed)
    for _ in range(25):
        before = days.lines()
        act = days.random.choice([days.write, days.move, days.restore, *[days.apply] * 2, *[days.revert] * 5])
        days.note(act(), before)
        days.check()
