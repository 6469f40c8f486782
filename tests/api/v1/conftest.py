import uuid

import anthropic
import httpx
import pytest

from tests.api.v1.sdk import Store


@pytest.fixture(scope="module")
def server(shared_installation):
    return shared_installation.serve()


@pytest.fixture(scope="module")
def connect(shared_installation, server):
    """Gives the official client with a new agent's key. Takes the options of `key add`."""

    def connect(*options):
        key = shared_installation.add_key(uuid.uuid4().hex, *options)
        client = anthropic.Anthropic(api_key=key, base_url=server.url, max_retries=0, _strict_response_validation=True)
        return shared_installation.closing.enter_context(client)

    return connect


@pytest.fixture(scope="module")
def client(connect):
    return connect("--admin")


@pytest.fixture(scope="module")
def http(client, server):
    """For what the SDK would not send."""
    with httpx.Client(base_url=server.url, headers={"x-api-key": client.api_key}, timeout=60) as http:
        yield http


@pytest.fixture
def store(client):
    return Store(client, client.beta.memory_stores.create(name="notes").id)
