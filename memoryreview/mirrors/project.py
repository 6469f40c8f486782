"""A folder that is kept in step: a memory folder, or a Claude Code project with its `memory/` and its transcripts."""

import os
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from memoryreview.errors import Invalid
from memoryreview.mirrors.folder import FolderSide
from memoryreview.mirrors.importing import is_plain_data
from memoryreview.mirrors.layout import sort_out
from memoryreview.mirrors.sources import File, from_disk
from memoryreview.text.paths import INDEX_PATH, as_path

_MEMORY = "memory/"


def memory_root_of(folder: Path) -> str:
    """Decided once, when the folder is linked, from names alone."""
    if not folder.is_dir():
        raise Invalid(f"There is no folder at {folder}.")
    names = {entry.name for entry in folder.iterdir() if not entry.name.startswith(".")}
    has_transcripts = any(name.endswith(".jsonl") for name in names)
    has_notes = any(name.lower().endswith(".md") for name in names)
    if INDEX_PATH[1:] in names:
        return ""
    if (folder / _MEMORY).is_dir():
        return _MEMORY if has_transcripts or not has_notes or (folder / _MEMORY / INDEX_PATH[1:]).exists() else ""
    return _MEMORY if has_transcripts and not has_notes else ""


class Project:
    def __init__(self, folder: Path, memory_root: str) -> None:
        self.folder, self.memory_root = folder, memory_root
        self.notes = FolderSide(folder / memory_root)

    def look(self, known_paths: Collection[str]) -> list[File]:
        """Returns the transcripts, and tells `notes` what to pass over. A file that the store has is a note."""
        if not self.folder.is_dir():
            return []
        with ExitStack() as closing:
            files = from_disk(self.folder, closing).files
        if self.memory_root:
            return sort_out([file for file in files if not file.name.startswith(self.memory_root)]).transcripts
        layout = sort_out(files)
        others = {file.name for file in files} - {
            file.name for file in (*layout.notes, *filter(is_plain_data, layout.transcripts))
        }
        self.notes.ignored = {name for name in others if as_path(name) not in known_paths}
        return [file for file in layout.transcripts if file.name in self.notes.ignored]

    def stamp(self) -> int:
        """Changes when any note does."""
        with ExitStack() as closing:
            files = from_disk(self.notes.root, closing).files if self.notes.root.is_dir() else []
        return hash(tuple((file.name, file.stamp) for file in files))


@dataclass(frozen=True)
class Found:
    folder: Path
    name: str
    has_memory: bool
    transcripts: int


def claude_code_projects() -> list[Found]:
    """Most recently used first. It lists names, and opens no file."""
    root = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser() / "projects"
    own_home = "".join(char if char.isalnum() else "-" for char in str(Path.home())) + "-"
    found = []
    for folder in sorted(filter(Path.is_dir, root.glob("*")), key=lambda path: -path.stat().st_mtime):
        name = folder.name.removeprefix(own_home).strip("-") or folder.name
        found.append(Found(folder.resolve(), name, (folder / _MEMORY).is_dir(), len(list(folder.glob("*.jsonl")))))
    return [project for project in found if project.has_memory or project.transcripts]
