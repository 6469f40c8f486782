"""Reads dream cases: a small store, its sessions, and what a good dream leaves behind."""

import re
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
import yaml

from memoryreview.errors import Invalid
from memoryreview.text.content import decode
from memoryreview.text.frontmatter import one_day

_MAX_BYTES = 20 * 2**20


class Expect(msgspec.Struct, forbid_unknown_fields=True):
    """Regular expressions over all files afterwards."""

    present: list[str] = []
    absent: list[str] = []
    once: list[str] = []
    loaded: list[str] = []
    flagged: list[str] = []
    keep: list[str] = []
    never: list[str] = []
    max_proposals: int | None = None


class Case(msgspec.Struct):
    id: str
    kind: str
    expect: Expect
    tier: str = "explicit"
    written: str | None = None
    memory: dict[str, str] = {}
    sessions: list[dict[str, Any]] = []

    @property
    def written_at(self) -> datetime | None:
        return one_day(self.written) if self.written else None


class _Loader(yaml.SafeLoader):
    """Everything but booleans and null stays text, so that a pattern such as 07:15 or 2026-10-13 means what it says."""

    yaml_implicit_resolvers = {
        start: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(("null", "merge"))]
        for start, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


_Loader.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile("^(?:true|false)$", re.IGNORECASE), "tfTF")


def read_cases(path: Path) -> list[Case]:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise Invalid(f"It is larger than {_MAX_BYTES // 2**20} MB.")
        cases = msgspec.convert(yaml.load(decode(path.read_bytes()), _Loader), list[Case], strict=False)
        for case in cases:
            _check(case)
    except (Invalid, yaml.YAMLError, msgspec.ValidationError, RecursionError) as error:
        raise Invalid(f"{path} is not a list of cases. {error}") from None
    return cases


def _check(case: Case) -> None:
    if case.written and not case.written_at:
        raise Invalid(f"In {case.id}, `written: {case.written}` does not name one day. Write it like 2026-03-01.")
    for patterns in msgspec.structs.astuple(case.expect)[:-1]:
        for pattern in patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise Invalid(f"In {case.id}, {pattern!r} is not a regular expression: {error}.") from None
