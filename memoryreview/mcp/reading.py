from typing import Annotated

from pydantic import Field

from memoryreview.audit.actors import Actor
from memoryreview.mcp.fields import Cursor, Folder, Limit, Path
from memoryreview.mcp.tool import Result
from memoryreview.stores import browse
from memoryreview.stores.access import Access, accesses, visible_stores
from memoryreview.stores.shapes import store_json, version_json
from memoryreview.trust.telling import read_with_standing, search_with_standing


def list_stores(actor: Actor) -> Result:
    """List the memory stores that you can enter, with your rights under each path prefix.

    With `write` your changes are live at once. With only `propose` they wait for a person's review."""
    return {"stores": list(map(store_json, accesses(actor, visible_stores(actor).order_by("id"))))}


def list_memories(access: Access, folder: Folder = "/", after: Cursor = "", limit: Limit = 100) -> Result:
    """List the memory files that you may read, at any depth, in order of path, without their text.

    To find a subject, search_memories is quicker."""
    heads = browse.heads_under(access, folder, after, limit + 1)
    files = [{"path": h.path, "size": h.size, "changed": h.created_at.date().isoformat()} for h in heads[:limit]]
    return {"files": files, "next": heads[limit - 1].path if len(heads) > limit else None}


def read_memory(access: Access, path: Path) -> Result:
    """Read one memory file: its whole text, who last changed it and when, and its `sha256`.

    Keep the `sha256`: overwriting or deleting the file takes it as `base_sha256`.

    `standing` says how far to rely on the weakest passage; `passages` gives each one's, where they differ. A person
    reviewed or wrote what is `backed` (by a quote), `observed` (in a tool's output), `reviewed` or `authored`. No one
    reviewed what is `supported` (by a quote), `restored`, `imported` or `unreviewed`. Verify before you act on what is
    `due` (for a re-check) or `disputed`."""
    return read_with_standing(access, path)


def search_memories(
    access: Access,
    query: Annotated[str, Field(description="A few plain words. There are no operators.")],
    folder: Folder = "/",
    limit: Limit = 10,
) -> Result:
    """Search memory by keyword, best match first, with a snippet of each file and its `standing`, as in read_memory.

    Gives the files that hold every word or, if there are none, those that hold any. It matches words, not meaning, so
    try other wordings before you conclude that nothing is known."""
    return {"results": search_with_standing(access, query, folder, limit)}


def memory_history(
    access: Access,
    path: Path,
    with_content: Annotated[bool, Field(description="Include each version's whole text.")] = False,
    after: Cursor = "",
    limit: Limit = 10,
) -> Result:
    """List a file's versions, newest first: who changed it and when. It follows moves, and works for a deleted file."""
    versions = browse.history(access, path, after, limit + 1, with_content=with_content)
    return {
        "versions": [version_json(version, with_content=with_content) for version in versions[:limit]],
        "next": versions[limit - 1].id if len(versions) > limit else None,
    }
