import uuid
from contextlib import ExitStack, asynccontextmanager

import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


class Agent:
    """The official client, called without `await`."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def attempt(self, tool, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def __call__(self, tool, **arguments):
        result = self.attempt(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def refused(self, tool, **arguments):
        result = self.attempt(tool, **arguments)
        assert result.is_error, result.structured_content
        return result.content[0].text


@asynccontextmanager
async def connected(url, key, mode):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def server(shared_installation):
    return shared_installation.serve()


@pytest.fixture
def store(shared_installation, tmp_path):
    """The name of a new store with two notes."""
    (tmp_path / "memory/team").mkdir(parents=True)
    (tmp_path / "memory/deploys.md").write_text("# Deploys\n\nWe deploy on Fridays.\n")
    (tmp_path / "memory/team/lunch.md").write_text("Lunch is at noon on Fridays.\n")
    shared_installation.run("import", "--store", name := uuid.uuid4().hex, tmp_path / "memory")
    return name


@pytest.fixture
def key(shared_installation, store):
    """Gives a new agent's key for grants such as `read,write:/team`."""
    return lambda *grants: shared_installation.add_key(uuid.uuid4().hex, *(f"--grant={store}:{g}" for g in grants))


@pytest.fixture
def connect(server):
    with start_blocking_portal() as portal, ExitStack() as closing:

        def as_agent(key, mode="auto"):
            client = portal.wrap_async_context_manager(connected(f"{server.url}/mcp", key, mode))
            return Agent(portal, closing.enter_context(client))

        yield as_agent
