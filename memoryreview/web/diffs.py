"""A file's change, ready for the diff template."""

from dataclasses import dataclass
from functools import cached_property

from memoryreview.review.editing import Since
from memoryreview.stores.access import Access
from memoryreview.stores.browse import visible_previous
from memoryreview.stores.models import Version
from memoryreview.text.diff import Diff, compare
from memoryreview.text.merge import Change
from memoryreview.text.patch import Patch


@dataclass
class FileDiff:
    path: str
    before: str | None
    after: str | None
    new_path: str | None = None
    patch: Patch | None = None
    versions: tuple[Version | None, Version] | None = None

    @cached_property
    def diff(self) -> Diff:
        return compare(self.before or "", self.after or "", self.patch)

    @property
    def first_changed_line(self) -> int:
        return min((edit.start for edit in self.patch.edits), default=0) if self.patch else 0

    @classmethod
    def of_version(cls, access: Access, version: Version) -> "FileDiff":
        return cls.between(visible_previous(access, version), version)

    @classmethod
    def of_change(cls, change: Change) -> "FileDiff":
        return cls(change.path, change.base, change.after, change.new_path, change.patch)

    @classmethod
    def under(cls, file: Since) -> "FileDiff":
        """What has happened to a proposal's file since it was proposed."""
        path = file.change.path
        return cls(path, file.change.base, file.now, None if file.path == path else file.path)

    @classmethod
    def between(cls, old: Version | None, version: Version) -> "FileDiff":
        path = old.path if old and old.path else version.path
        new_path = None if path == version.path else version.path
        return cls(path, old.text if old else None, version.text, new_path, versions=(old, version))
