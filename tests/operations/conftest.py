import uuid
from contextlib import ExitStack

import psycopg
import pytest

from tests.support.installation import Installation


@pytest.fixture(scope="module")
def install(tmp_path_factory, request):
    """Makes installations on the database that a test names, whichever the run as a whole is on."""
    with ExitStack() as closing:

        def new(database="sqlite", **env):
            url = ""
            if database == "postgresql":
                server = f"postgres://postgres@127.0.0.1:{request.getfixturevalue('postgresql_port')}"
                with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
                    connection.execute(f'CREATE DATABASE "{(name := uuid.uuid4().hex)}"')
                url = f"{server}/{name}"
            installation = Installation(tmp_path_factory.mktemp(database), url, closing)
            installation.env |= env
            return installation

        yield new
