"""A wrong setting gets one line that names it."""

import runpy
import warnings

import psycopg
import pytest

from memoryreview.errors import Invalid

SECRET = "hunter2"


@pytest.fixture
def read(monkeypatch):
    def read(module, **variables):
        for name, value in variables.items():
            monkeypatch.setenv(name if name in ("DATABASE_URL", "REDIS_URL") else f"MEMORYREVIEW_{name}", value)
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # It is already imported.
            return runpy.run_module(f"memoryreview.settings.{module}")

    return read


@pytest.mark.parametrize(
    ("module", "variables", "said"),
    [
        *[("services", {"DATABASE_URL": f"postgres://me:{SECRET}{mark}x@db/m"}, "percent-encode") for mark in "#/?["],
        ("services", {"DATABASE_URL": f"postgres://me:12/{SECRET}@db/m"}, "percent-encode"),
        ("services", {"DATABASE_URL": "mysql://db/m"}, "DATABASE_URL must begin with postgres://"),
        ("services", {"DATABASE_URL": "postgres://db"}, "must name a database"),
        ("services", {"DATABASE_URL": "sqlite://"}, "must name a file"),
        ("services", {"REDIS_URL": "localhost:6379"}, "REDIS_URL must begin with redis://"),
        ("services", {"REDIS_URL": "redis://host/memory"}, "number of a database"),
        ("services", {"LEASE_SECONDS": "30s"}, "LEASE_SECONDS must be a number"),
        ("services", {"HOME": __file__}, "MEMORYREVIEW_HOME"),
        ("deployment", {"MAX_FILES_PER_STORE": "lots"}, "MAX_FILES_PER_STORE must be a whole number"),
        ("deployment", {"HOSTS": "https://memory.example"}, "not URLs"),
        ("people", {"OIDC_ISSUER": "http://id.example", "OIDC_CLIENT_ID": "ours"}, "must begin with https"),
        ("people", {"OIDC_CLIENT_ID": "ours"}, "also takes MEMORYREVIEW_OIDC_ISSUER"),
        ("people", {"SMTP_URL": "smtp://127.0.0.1"}, "also takes MEMORYREVIEW_URL"),
        ("people", {"SMTP_URL": f"smtp://me:{SECRET}/x@mail"}, "percent-encode"),
        ("people", {"MAIL_FROM": "memory"}, "must be an e-mail address"),
    ],
)
def test_a_wrong_setting_is_named_and_never_quoted(read, module, variables, said):
    with pytest.raises(Invalid, match=said) as raised:
        read(module, **variables)
    assert SECRET not in str(raised.value)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me%40corp:p%23w@db:5432/m?sslmode=require",
        "postgres://me@[::1]:5432/m",
        "postgres://me@one:5432,two:5433/m",
        "postgres:///m",
        "postgres://me@%2Frun%2Fpostgresql/m",
        "postgres://db/m?user=me@corp",
        "postgres://me:pw@//cloudsql/project:region:instance/m",
    ],
)
def test_the_usual_ways_to_name_a_database_are_taken(read, url):
    assert read("services", DATABASE_URL=f" {url}\r")["DATABASES"]["default"]["NAME"] == "m"


def test_blanks_ports_and_dollars_mean_what_they_look_like(read):
    found = read("deployment", MAX_FILES_PER_STORE="", HOSTS="a.example:8000, [::2],")
    assert (found["MAX_FILES_PER_STORE"], found["ALLOWED_HOSTS"][-2:]) == (1_000_000, ["a.example", "[::2]"])
    assert read("services", SECRET_KEY="$HOME")["SECRET_KEY"] == "$HOME"


def test_djangos_own_commands_give_one_line_too(install):
    done = install(MEMORYREVIEW_URL="memory.example").attempt("check", "--deploy")
    assert (done.returncode, done.stderr.count("\n"), "MEMORYREVIEW_URL" in done.stderr) == (1, 1, True)


def test_a_database_that_is_not_utf8_is_refused(install, postgresql_port):
    server = f"postgres://postgres@127.0.0.1:{postgresql_port}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as postgres:
        postgres.execute("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
    installation = install(DATABASE_URL=f"{server}/latin")
    for command in (["user", "list"], ["restore", "-"]):
        assert "is in LATIN1, and must be in UTF8" in installation.attempt(*command).stderr
