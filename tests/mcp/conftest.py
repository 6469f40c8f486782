from contextlib import ExitStack, asynccontextmanager

import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.mcp.served import key, server, store

__all__ = ["key", "server", "store"]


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


@pytest.fixture
def connect(server):
    with start_blocking_portal() as portal, ExitStack() as closing:

        def as_agent(key, mode="auto"):
            client = portal.wrap_async_context_manager(connected(f"{server.url}/mcp", key, mode))
            return Agent(portal, closing.enter_context(client))

        yield as_agent
