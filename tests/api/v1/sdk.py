"""Short ways to call the SDK."""

from functools import partial

import anthropic
import pytest

STALE = "0" * 64


class Store:
    """The SDK's calls, with the store's id filled in."""

    def __init__(self, client, store_id):
        self.id = store_id
        memories, versions = client.beta.memory_stores.memories, client.beta.memory_stores.memory_versions
        calls = {name: getattr(memories, name) for name in ("create", "list", "retrieve", "update", "delete")}
        calls |= {"versions": versions.list, "version": versions.retrieve, "redact": versions.redact}
        vars(self).update({name: partial(call, memory_store_id=store_id) for name, call in calls.items()})

    def put(self, *paths, content="text"):
        return [self.create(path=path, content=content) for path in paths]

    def paths(self, **filters):
        return [item.path for item in self.list(**filters)]

    def texts(self):
        return {memory.path: memory.content for memory in self.list(view="full")}


def expecting(sha256):
    return {"type": "content_sha256", "content_sha256": sha256}


def refusal(status, call, *arguments, **options):
    """The `error` object of a call that must fail with this status."""
    with pytest.raises(anthropic.APIStatusError) as raised:
        call(*arguments, **options)
    error = raised.value
    assert (error.status_code, error.body["type"], error.body["request_id"]) == (status, "error", error.request_id)
    return error.body["error"]


def ids(items):
    return [item.id for item in items]
