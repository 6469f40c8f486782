"""Tells memory from transcripts by where the files lie."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from memoryreview.errors import Invalid
from memoryreview.mirrors.sources import TRANSCRIPT_ENDINGS, File
from memoryreview.text.paths import INDEX_PATH

_SESSION_FOLDER = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/(subagents|tool-results)/")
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


def sort_out(files: list[File], siblings: Sequence[File] = ()) -> Layout:
    """`siblings` are files of the same chat export that are imported on their own."""
    extras = _export_extras({file.name for file in (*files, *siblings)})
    sessions = {file.name[: -len(".jsonl")] for file in files if file.name.lower().endswith(".jsonl")}

    def beside_a_session(name: str) -> bool:
        folders = (name[: slash.start()] for slash in re.finditer("/", name))
        return not sessions.isdisjoint(folders) or bool(_SESSION_FOLDER.search(name))

    layout = Layout()
    texts = []
    for file in files:
        if file.name in extras:
            layout.skipped.append((file.name, "It is part of a chat export, of which only conversations are read."))
        elif file.name.lower().endswith(TRANSCRIPT_ENDINGS):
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


def is_export_file(name: str) -> bool:
    return name in _EXPORT_FILES or _CONVERSATIONS.fullmatch(name) is not None


def _export_extras(names: set[str]) -> set[str]:
    """What a claude.ai or ChatGPT export holds besides conversations: the account, attachments, a copy as HTML."""
    extras: set[str] = set()
    for folder in {name[: name.rfind("/") + 1] for name in names if _CONVERSATIONS.fullmatch(name.split("/")[-1])}:
        known = names & {folder + name for name in _EXPORT_FILES}
        inside = {name for name in names if name.startswith(folder)}
        # It may have been unpacked among notes.
        if not known or any(f"/{name}".lower().endswith(INDEX_PATH.lower()) for name in inside):
            extras |= known
        else:
            extras |= inside
    return {name for name in extras if not _CONVERSATIONS.fullmatch(name.split("/")[-1])}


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
