"""Stores, files and versions as the commands, our API and MCP give them."""

from typing import Any

from memoryreview.stores.access import AGENT_RIGHTS, Access
from memoryreview.stores.commit import Commit
from memoryreview.stores.models import Version


def store_json(access: Access) -> dict[str, Any]:
    grants = [
        {"prefix": prefix, "rights": [name for name, needed in AGENT_RIGHTS.items() if needed <= rights]}
        for prefix, rights in access.grants
    ]
    store = access.store
    return {
        "id": store.id,
        "name": store.name,
        "description": store.description,
        "archived": bool(store.archived_at),
        "grants": grants,
    }


def version_json(version: Version, *, with_content: bool = False) -> dict[str, Any]:
    return {
        "path": version.path or None,
        "sha256": version.sha256 or None,
        "size": version.size,
        "version_id": version.id,
        "operation": version.operation,
        "created_at": version.created_at,
        "written_at": version.written_at,
        "author": {"kind": version.actor_kind, "name": version.actor_name},
        "redacted": bool(version.redacted_at),
    } | ({"content": version.content if version.sha256 else None} if with_content else {})


def change_json(version: Version) -> dict[str, Any]:
    before = version.previous
    moved = {"path": before.path, "new_path": version.path} if before and before.path != version.path else {}
    return {
        "path": version.path,
        "before_sha256": (before and before.sha256) or None,
        "after_sha256": version.sha256 or None,
    } | moved


def commit_json(done: Commit) -> dict[str, Any]:
    return {"id": done.changeset and done.changeset.id, "files": list(map(change_json, done.versions))}
