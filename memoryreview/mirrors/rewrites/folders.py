"""A folder or zip as a rewrite of the store as it is now."""

from collections.abc import Collection

from memoryreview.errors import Invalid
from memoryreview.mirrors.layout import sort_out
from memoryreview.mirrors.notes import MAX_FILE_BYTES, read_text
from memoryreview.mirrors.rewrites.proposing import Rewrite
from memoryreview.mirrors.sources import Source, shown
from memoryreview.stores.access import Access
from memoryreview.text.paths import ancestors, as_path, check_path

MAX_TEXT_BYTES = 200 * 2**20


def folder_rewrite(access: Access, source: Source, name: str) -> Rewrite:
    bases = {memory.head.path: memory.head for memory in access.memories().select_related("head")}
    layout = sort_out(source.files, source.folder)
    root = layout.memory_root
    top = _lost_folder(bases, [as_path(file.name.removeprefix(root)) for file in layout.notes])

    def path_of(name: str) -> str:
        return top + as_path(name.removeprefix(root))

    files, skipped = layout.notes, source.skipped + layout.skipped
    for file in layout.transcripts:
        if file.name.startswith(root) and path_of(file.name) in bases:
            files.append(file)
        elif file.name.startswith(root):
            skipped.append((file.name, "It may be a transcript. Import it instead."))
    if sum(file.size for file in files if file.size <= MAX_FILE_BYTES) > MAX_TEXT_BYTES:
        raise Invalid(f"A rewrite can hold {MAX_TEXT_BYTES // 2**20} MB of text at most.")
    texts = {}
    for file in files:
        try:
            check_path(path := path_of(file.name))
            texts[path] = read_text(file)
        except Invalid as refusal:
            skipped.append((file.name, str(refusal)))
    # What could not be read was not deleted.
    unread = {path_of(name) for name, _ in skipped if name.startswith(root)} - texts.keys()
    known = {path: base for path, base in bases.items() if unread.isdisjoint([path, *ancestors(path)])}
    return Rewrite(shown(name)[-200:], known, texts, skipped)


def _lost_folder(ours: Collection[str], theirs: Collection[str]) -> str:
    """A store may keep everything in one folder, which reading a zip or a project takes for mere wrapping."""
    tops = {"/" + path.split("/")[1] for path in ours}
    return next((top for top in tops if len(tops) == 1 and any(top + path in ours for path in theirs)), "")
