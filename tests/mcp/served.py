"""A running server, a new store on it for each test, and keys to that store."""

import uuid

import pytest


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
