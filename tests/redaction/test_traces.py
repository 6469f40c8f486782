"""SQLite's own files, whichever database the other tests are on."""

import sqlite3
import subprocess
import sys
from contextlib import closing

from tests.redaction.holding import MARKER
from tests.redaction.test_data_folder import files_holding

SETUP = """
import datetime, django, os
os.environ["DJANGO_SETTINGS_MODULE"] = "memoryreview.settings"
django.setup()
from memoryreview.redaction import text, traces
traces._ATTEMPTS, traces._RETRY = 1, datetime.timedelta()
"""
REDACT = f"print(text.redact_text(text.owned_stores(operator()), text.Needle('{MARKER}'), 'x').has_traces)"


def test_a_long_read_is_reported_and_the_worker_finishes_later(installation):
    installation.env["DATABASE_URL"] = ""

    def python(code):
        script = f"{SETUP}from memoryreview.audit.actors import operator\n{code}"
        return subprocess.check_output([sys.executable, "-c", script], env=installation.env, text=True).strip()

    (note := installation.folder / "a.md").write_text(MARKER)
    installation.run("import", "--store", "s", note)
    with closing(sqlite3.connect(installation.home / "memoryreview.sqlite3")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM stores_version").fetchall()
        assert (python(REDACT), bool(files_holding(installation.home, MARKER))) == ("True", True)
        reader.rollback()
        assert python("traces.clear_old_traces(); print(traces.has_traces())") == "False"
        assert files_holding(installation.home, MARKER) == []
