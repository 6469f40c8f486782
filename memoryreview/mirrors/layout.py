"""Tells memory from transcripts by where the files lie."""

import re
from dataclasses import dataclass, field

from memoryreview.errors import Invalid
from memoryreview.mirrors.sources import File
from memoryreview.text.paths import INDEX_PATH

_SESSION_FOLDER = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/(subagents|tool-results)/")
_TRANSCRIPT_ENDINGS = (".jsonl", ".ndjson", ".json")


@dataclass
class Layout:
    memory_root: str = ""
    notes: list[File] = field(default_factory=list)
    transcripts: list[File] = field(default_factory=list)
    """Files that may be transcripts. Their content decides."""
    skipped: list[tuple[str, str]] = field(default_factory=list)


def sort_out(files: list[File]) -> Layout:
    sessions = {file.name[: -len(".jsonl")] for file in files if file.name.lower().endswith(".jsonl")}

    def beside_a_session(name: str) -> bool:
        folders = (name[: slash.start()] for slash in re.finditer("/", name))
        return not sessions.isdisjoint(folders) or bool(_SESSION_FOLDER.search(name))

    layout = Layout()
    texts = []
    for file in files:
        if file.name.lower().endswith(_TRANSCRIPT_ENDINGS):
            layout.transcripts.append(file)
        elif beside_a_session(file.name):
            layout.skipped.append((file.name, "It is a session's saved tool output, not memory."))
        else:
            texts.append(file)
    layout.memory_root = _memory_root([file.name for file in texts], has_transcripts=bool(layout.transcripts))
    for file in texts:
        if file.name.startswith(layout.memory_root):
            layout.notes.append(file)
        else:
            layout.skipped.append((file.name, f"It is outside the project's {layout.memory_root} folder."))
    return layout


def _memory_root(names: list[str], has_transcripts: bool) -> str:
    """A project keeps its notes in one `memory/` folder. Any other folder is itself the memory."""
    roots = {found[0] for name in names if (found := re.match(r"(.*?/)??memory/", name, re.IGNORECASE))}
    index = INDEX_PATH[1:].lower()
    if index in map(str.lower, names):
        return ""
    if len(roots) > 1 and has_transcripts and all(name.startswith(tuple(roots)) for name in names):
        raise Invalid(f"This holds {len(roots):,} projects, each with its own memory. Import each into its own store.")
    if len(roots) != 1:
        return ""
    (root,) = roots
    indexed = root.lower() + index in map(str.lower, names)
    alone = root.count("/") == 1 and (has_transcripts or all(name.startswith(root) for name in names))
    return root if indexed or alone else ""
