"""The real settings, on a scratch data folder. TEST_DATABASE=postgresql switches the whole run to PostgreSQL."""

import atexit
import os
import shutil
import tempfile

_scratch = tempfile.mkdtemp(prefix="memoryreview-tests-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)
ON_POSTGRESQL = os.environ.get("TEST_DATABASE") == "postgresql"

for _name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "MEMORYREVIEW_", "REDIS_URL"))]:
    del os.environ[_name]
os.environ["MEMORYREVIEW_HOME"] = _scratch
os.environ["CLAUDE_CONFIG_DIR"] = f"{_scratch}/no-claude"
os.environ["DATABASE_URL"] = "postgres://postgres@127.0.0.1/postgres" if ON_POSTGRESQL else ""

from memoryreview.settings import *  # noqa: E402, F403
from memoryreview.settings import DATABASES  # noqa: E402

if not ON_POSTGRESQL:
    DATABASES["default"]["TEST"] = {"NAME": f"{_scratch}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
