"""Tells memory from transcripts by where the files lie."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from memoryreview.errors import Invalid
from memoryreview.mirrors.sources import File
from memoryreview.text.paths import INDEX_PATH

_TRANSCRIPT_ENDINGS = (".jsonl", ".ndjson", ".json", ".jsonl.zst")
_SESSION_FOLDER = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/(subagents|tool-results)/")
_CONVERSATIONS = re.compile(r"conversations(-\d+)?\.json")
_EXPORT_FILES = {
    *("chat.html", "user.json", "message_feedback.json", "shared_conversations.json", "export_manifest.json"),
    *("users.json", "projects.json", "memories.json"),
}


@dataclass
class Layout:
    memory_root: str = ""
    notes: list[File] = field(default_factory=list)
    transcripts: list[File] = field(default_factory=list)
    """Files that may be transcripts. Their content decides."""
    skipped: list[tuple[str, str]] = field(default_factory=list)


def sort_out(files: list[File], folder: Path | None = None) -> Layout:
    """`folder` is where they lie, which may itself be a session's."""
    extras = _export_extras({file.name for file in files})
    sessions = {file.name[: -len(".jsonl")] for file in files if file.name.lower().endswith(".jsonl")}

    def beside_a_session(name: str) -> bool:
        return bool(sessions) and not sessions.isdisjoint(name[: slash.start()] for slash in re.finditer("/", name))

    layout = Layout()
    texts, above = [], "/".join(folder.parts[-2:]) if folder else ""
    for file in files:
        of_session = _SESSION_FOLDER.search(f"{above}/{file.name}")
        is_output = of_session and of_session[1] == "tool-results"
        if file.name in extras:
            layout.skipped.append((file.name, "It is part of a chat export, of which only conversations are read."))
        elif file.name.lower().endswith(_TRANSCRIPT_ENDINGS) and not is_output:
            layout.transcripts.append(file)
        elif of_session or beside_a_session(file.name):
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


def _export_extras(names: set[str]) -> set[str]:
    """What a claude.ai or ChatGPT export holds besides conversations: the account, attachments, a copy as HTML."""
    extras: set[str] = set()
    conversations = {name for name in names if _CONVERSATIONS.fullmatch(name.rpartition("/")[2])}
    for folder in {name[: name.rfind("/") + 1] for name in conversations}:
        known = names & {folder + name for name in _EXPORT_FILES}
        inside = {name for name in names if name.startswith(folder)}
        # It may have been unpacked among notes.
        if not known or any(f"/{name}".lower().endswith(INDEX_PATH.lower()) for name in inside):
            extras |= known
        else:
            extras |= inside
    return extras - conversations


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
