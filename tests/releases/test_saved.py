"""Data that each release saved still opens whole. Add a folder for a new release, and never change an old one.

Each holds the demo store after a day's use (proposals in every state, a revert, a redaction, a wiki, questions) as a
SQLite database and as a backup, with a checkpoint and with what that release printed of it.
"""

import json
import lzma
from pathlib import Path

import pytest
from django.conf import settings

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/printed.json"))


def holds(now, then):
    """Later releases may add fields."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    return len(now) == len(then) and all(map(holds, now, then)) if isinstance(then, list) else now == then


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_saved_data_opens_whole_and_takes_new_work(release, installation, signed_in, tmp_path):
    if settings.ON_POSTGRESQL:
        installation.run("restore", release / "saved.backup")
    else:
        installation.home.mkdir()
        (installation.home / "memoryreview.sqlite3").write_bytes(lzma.decompress((release / "sqlite3.xz").read_bytes()))
    printed = json.loads((release / "printed.json").read_text())
    for command, then in printed["commands"].items():
        assert holds(installation.run(*command.split()), then), command
    installation.run("export", "--store", "demo", folder := tmp_path / "files")
    assert {f"/{path.relative_to(folder)}": path.read_text() for path in folder.rglob("*.md")} == printed["files"]

    client = signed_in(installation.serve(), "owner")
    for address, words in printed["pages"].items():
        assert words in client.get(address).text, address
    assert installation.run("apply", "--store", "demo", "--yes")["applied"]
    assert installation.run("verify", "--checkpoint", release / "checkpoint.json")["ok"]
