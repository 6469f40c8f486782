import pytest
from django.db import DatabaseError, connection, transaction

from memoryreview.audit.actors import operator
from memoryreview.audit.models import Event
from memoryreview.review.verify import verify_all
from memoryreview.text.content import sha256
from tests.support.cast import apply_accepted, judge, put, suggest


@pytest.fixture
def history(owner):
    first = put(owner, {"/secret-plan.md": "first words\n", "/b.md": "b\n"}).versions[0]
    proposal = suggest(owner, {"/secret-plan.md": "second words\n", "/b.md": None}, title="A private title")
    judge(owner, "accept", proposal)
    last = apply_accepted(owner).changeset.versions.get(path="/secret-plan.md")
    return {"first": first.id, "last": last.id, "proposal": proposal.id, "store": owner.store.id, "hash": sha256("x")}


def tamper(sql):
    with connection.cursor() as cursor:
        connection.check_constraints()
        for table in ("audit_event", "stores_version", "stores_changeset"):
            for verb in ("UPDATE", "DELETE"):
                cursor.execute(f"DROP TRIGGER {table}_{verb}" + f" ON {table}" * (connection.vendor != "sqlite"))
        cursor.execute(sql)


def test_an_untouched_history_verifies_and_its_chain_holds_no_text(history):
    assert verify_all(operator()) == []
    chain = str(list(Event.objects.values()))
    assert not [text for text in ("secret-plan", "words", "private", sha256("first words\n")) if text in chain]


@pytest.mark.parametrize(
    ("sql", "named"),
    [
        ("UPDATE stores_version SET content = 'x' WHERE id = '{first}'", "text of version {first} of /secret-plan.md"),
        ("UPDATE stores_version SET content = 'x', sha256 = '{hash}' WHERE id = '{last}'", "version {last} of"),
        ("UPDATE stores_version SET actor_name = 'x' WHERE id = '{first}'", "version {first} of /secret-plan.md was"),
        ("DELETE FROM stores_version WHERE id = '{first}'", "{first}, written by audit event 3, is missing"),
        ("DELETE FROM stores_version WHERE id = '{last}'", "{last}, written by audit event 6, is missing"),
        ("UPDATE stores_memory SET head_id = '{first}' WHERE head_id = '{last}'", "is not at its latest version"),
        ("UPDATE stores_memory SET path = '/x' WHERE head_id = '{last}'", "is not at its latest version"),
        ("UPDATE stores_changeset SET actor_id = 'x'", "changeset chg_"),
        ("UPDATE review_proposal SET reason = 'x'", "proposal {proposal} was altered"),
        ("UPDATE review_decision SET actor_name = 'x'", "on proposal {proposal} was altered"),
        ("UPDATE audit_event SET actor_name = 'x' WHERE number = 3", "audit event 3 (changeset.committed) was altered"),
        ("UPDATE audit_event SET seals = '[' WHERE number = 3", "audit event 3 (changeset.committed) cannot be read"),
        ("DELETE FROM audit_event WHERE number = 2", "({store}): audit event 2 is missing"),
        ("DELETE FROM audit_event WHERE number = 6", "({store}): audit event 6 is missing"),
        ("DELETE FROM audit_event WHERE chain_id = 'accounts'", "accounts: audit event 1 is missing"),
        ("DELETE FROM accounts_accountschain", "accounts has audit events"),
    ],
)
def test_tampering_is_found_and_named(history, sql, named):
    with transaction.atomic():
        tamper(sql.format(**history))
        assert named.format(**history) in "\n".join(verify_all(operator()))
        transaction.set_rollback(True)


@pytest.mark.parametrize("table", ["audit_event", "stores_version", "stores_changeset"])
def test_the_database_itself_refuses_to_rewrite_history(history, table):
    wholesale = f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}"
    if connection.vendor != "sqlite":
        wholesale = f"SET CONSTRAINTS ALL IMMEDIATE; TRUNCATE {table} CASCADE"
    for sql in (f"UPDATE {table} SET actor_name = 'x'", f"DELETE FROM {table}", wholesale):
        with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
            connection.cursor().execute(sql)
