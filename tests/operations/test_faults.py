"""Which errors pass by themselves, and what the log says of any error."""

import errno
import json
import logging
import sqlite3
from contextlib import closing, contextmanager

import psycopg
import pytest
import redis
from django.db import DatabaseError, connection, transaction

from memoryreview.accounts.mail import send_mail
from memoryreview.dreams.control import start_dream
from memoryreview.jobs.leases import Lease
from memoryreview.operations.logs import Discreet, RedisInPlainWords
from memoryreview.operations.outages import DiskFull, outage
from memoryreview.operations.tallies import Tallies
from memoryreview.worker.clock import SCHEDULED, attempt
from tests.support.cast import client_of, files
from tests.support.services import free_port

PRIVATE = "nazipram"[::-1]  # So that it is nowhere in the source.


@contextmanager
def full_disk():
    """Writes fail with the database's own error for it."""

    def refuse(execute, statement, *rest):
        if not statement.startswith(("INSERT", "UPDATE")):
            return execute(statement, *rest)
        if connection.vendor == "postgresql":
            return connection.cursor().execute("DO $$ BEGIN RAISE disk_full; END $$")
        with closing(sqlite3.connect(":memory:")) as tiny, connection.wrap_database_errors:
            return tiny.executescript("PRAGMA max_page_count = 1; CREATE TABLE t (c)")

    with connection.execute_wrapper(refuse):
        yield


def test_on_a_full_disk_writes_get_503_and_reads_go_on(owner, agent):
    person, writer, store = client_of(owner), agent("read,write"), owner.store.id
    person.raise_request_exception = False
    note = {"path": "/a.md", "content": "one\n"}
    with full_disk():
        assert writer.get(f"/v1/memory_stores/{store}/memories").status_code == 200
        assert person.get(f"/stores/{store}/files/").status_code == 200
        answers = [
            writer.post(f"/v1/memory_stores/{store}/memories", note, content_type="application/json"),
            person.post(f"/stores/{store}/dreams/"),
        ]
    assert {(a.status_code, a["retry-after"], "disk is full" in a.text) for a in answers} == {(503, "10", True)}
    assert writer.post(f"/v1/memory_stores/{store}/memories", note, content_type="application/json").status_code == 200
    assert files(owner) == {"/a.md": "one\n"}


def test_a_fault_in_the_code_is_no_outage(db):
    with pytest.raises(DatabaseError) as raised, transaction.atomic():
        connection.cursor().execute("SELECT * FROM no_such_table")
    assert [outage(error) for error in (raised.value, KeyError(), FileNotFoundError(errno.ENOENT, ""))] == [None] * 3
    assert isinstance(outage(OSError(errno.ENOSPC, "")), DiskFull)


def test_a_log_line_keeps_what_the_code_says_and_nothing_that_was_passed_to_it(caplog):
    logger, job = logging.getLogger("library"), "job_0123456789abcdef0123456"
    logger.error("Job %s failed %d times at %s: %s", job, 3, PRIVATE, OSError(errno.EACCES, PRIVATE, PRIVATE))
    logger.error("Task %(name)s failed", {"name": PRIVATE})
    logger.error("A plain message")
    logger.error(f"Filled in with {PRIVATE}")
    logger.error(ValueError(PRIVATE))
    try:
        try:
            {}[PRIVATE]
        except KeyError as cause:
            raise ExceptionGroup(PRIVATE, [ValueError(PRIVATE)]) from cause
    except ExceptionGroup:
        logger.exception("It failed")
    lines = [Discreet().format(record) for record in caplog.records]
    assert PRIVATE not in "".join(lines)
    first, second, third, *_, last = map(json.loads, lines)
    assert first["message"] == f"Job {job} failed 3 times at …: PermissionError EACCES"
    assert (second["message"], third["message"]) == ("Task … failed", "A plain message")
    assert all(part in last["traceback"] for part in ("test_faults.py", "KeyError", "ExceptionGroup"))


def messages(records):
    return [json.loads(Discreet().format(record))["message"] for record in records]


def test_the_log_says_why_postgresql_turned_a_connection_away(caplog, postgresql_port):
    for port in (postgresql_port, free_port()):
        with pytest.raises(psycopg.Error) as raised:
            psycopg.connect(host="127.0.0.1", port=port, user="postgres", dbname=PRIVATE)
        logging.getLogger("library").error("Away: %s", raised.value)
    assert messages(caplog.records) == [
        "Away: OperationalError (does not exist)",
        "Away: OperationalError (Connection refused)",
    ]


def test_the_log_names_redis_once_however_often_celery_complains(caplog):
    with pytest.raises(redis.RedisError) as raised:
        redis.from_url(f"redis://:{PRIVATE}@127.0.0.1:{free_port()}").ping()
    logging.getLogger("celery.worker").error("Cannot connect to %s: %s", PRIVATE, raised.value)
    logging.getLogger("celery.beat").error("Message error", exc_info=raised.value)
    logging.getLogger("celery.beat").error("Something else")
    first, other = messages(filter(RedisInPlainWords().filter, caplog.records))
    assert (first.endswith("REDIS_URL: Redis ConnectionError ECONNREFUSED"), other) == (True, "Something else")


def test_a_chore_that_fails_is_named(caplog):
    for name in SCHEDULED:
        attempt(name, lambda: {}[PRIVATE])
    assert messages(caplog.records) == [f"{name} will be tried again" for name in SCHEDULED]


def test_a_job_that_is_refused_is_logged_with_the_cause(owner, settings, caplog):
    settings.EMAIL_BACKEND, settings.SENDS_MAIL = "django.core.mail.backends.smtp.EmailBackend", True
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    Lease.claim((dream := start_dream(owner)).id).run(lambda _: send_mail("a@example.com", PRIVATE, PRIVATE))
    assert messages(caplog.records) == [
        f"Job {dream.id} failed, and its page says why: ConnectionRefusedError ECONNREFUSED"
    ]


@pytest.mark.parametrize(("a_second", "let_through"), [(1000, 5000), (10_000, 50_000), (20_000, 60_000)])
def test_the_default_rate_lets_a_busy_key_through_and_holds_a_runaway(settings, a_second, let_through):
    tallies, cost = Tallies(), 1 / settings.RATE_PER_KEY
    passed = sum(tallies.spend("key", 1 + number / a_second, cost, 1) for number in range(5 * a_second))
    assert passed == pytest.approx(let_through, abs=1)
