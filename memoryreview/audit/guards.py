"""Triggers that stop a stray statement from changing history. `verify` catches whoever drops them first."""

from django.db import connection

_POSTGRES_FUNCTION = """
CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS
$$ BEGIN RAISE EXCEPTION '% is append-only', TG_TABLE_NAME; END $$
"""


def keep_append_only(table: str, update_when: str) -> None:
    """Run after every migration, because SQLite drops a table's triggers when it rebuilds the table."""
    conditions = {"UPDATE": f"NOT ({update_when})", "DELETE": "TRUE"}
    if connection.vendor == "sqlite":
        refuse = f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
        # INSERT OR REPLACE removes the old row without firing a delete trigger.
        conditions["INSERT"] = f"EXISTS (SELECT 1 FROM {table} WHERE id = NEW.id)"
        statements = [f"DROP TRIGGER IF EXISTS {table}_{verb}" for verb in conditions] + [
            f"CREATE TRIGGER {table}_{verb} BEFORE {verb} ON {table} WHEN {condition} {refuse}"
            for verb, condition in conditions.items()
        ]
    else:
        scopes = {verb: f"FOR EACH ROW WHEN ({condition})" for verb, condition in conditions.items()} | {"TRUNCATE": ""}
        statements = [_POSTGRES_FUNCTION] + [
            f"CREATE OR REPLACE TRIGGER {table}_{verb} BEFORE {verb} ON {table} {scope} EXECUTE FUNCTION refuse()"
            for verb, scope in scopes.items()
        ]
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
