from django.db import connection

from memoryreview import db
from memoryreview.redaction.text import redact_text
from memoryreview.text.redacting import Needle

MARKER = "zanzibar"


def tables_holding(text):
    with connection.cursor() as cursor:
        tables = connection.introspection.table_names(cursor)
    return [table for table in tables if text in str(db.fetch(f"SELECT * FROM {table}", [])).lower()]


def redact(access, text=MARKER, reason="They asked us to.", **options):
    return redact_text([access], Needle(text, **options), reason)
