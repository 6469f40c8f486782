"""The tools, called without the protocol."""

import json

import pytest

from memoryreview.audit.actors import operator
from memoryreview.audit.models import Event
from memoryreview.errors import Forbidden, Invalid, NotFound
from memoryreview.mcp.registry import TOOLS
from memoryreview.stores.grants import grant, guard
from memoryreview.stores.manage import create_store
from tests.support.cast import files


def call(client, tool, **arguments):
    return TOOLS[tool].call(client.key.actor, arguments)


def test_the_store_must_be_named_once_there_are_two(admin, agent):
    writer, other = agent("write"), create_store(operator(), "other")
    grant(other, writer.key.agent, "write")
    with pytest.raises(Invalid, match="name one as `store`: 'notes', 'other'"):
        call(writer, "write_memory", path="a.md", content="A")
    call(writer, "write_memory", path="a.md", content="A", store="notes")
    call(writer, "write_memory", path="b.md", content="B", store=other.store.id)
    assert (files(admin), files(other)) == ({"/a.md": "A"}, {"/b.md": "B"})


@pytest.mark.parametrize("reserved", [False, True])
def test_a_write_to_a_guarded_path_awaits_review(admin, agent, reserved):
    guard(admin, "/rules", agent("write").key.agent if reserved else None)
    assert call(agent("propose,write"), "write_memory", path="rules/a.md", content="A")["status"] == "awaiting_review"
    assert files(admin) == {}


def test_refusals_are_audited(agent):
    reader = agent("read")
    create_store(operator(), "closed")
    with pytest.raises(Forbidden):
        call(reader, "write_memory", path="a.md", content="A")
    with pytest.raises(NotFound):
        call(reader, "list_memories", store="closed")
    refusals = Event.objects.filter(action="request.refused")
    assert {json.loads(event.details)["attempt"] for event in refusals} == {"mcp write_memory", "mcp list_memories"}
