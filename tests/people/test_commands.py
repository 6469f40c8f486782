import json
import subprocess
import sys
from urllib.parse import urlsplit

from click.testing import CliRunner

from memoryreview.cli.admin import user
from tests.people.conftest import log_in, mailed_path, turn_on_two_factor, who
from tests.support.cast import PASSWORD


def run(*arguments):
    return json.loads(CliRunner().invoke(user, [*arguments, "--json"], catch_exceptions=False).stdout)


def test_a_person_from_invitation_to_deactivation(admin, mailbox, client):
    made = run("invite", "kim@example.com", "--grant", "notes:reviewer")
    path = mailed_path(mailbox)
    assert made["mailed"] and made["link"].endswith(path)
    client.post(path, {"username": "kim", "password": PASSWORD})
    assert client.get(f"/stores/{admin.store.id}/review/").status_code == 200

    turn_on_two_factor(client)
    assert run("reset", "kim", "--two-factor")["link"] is None
    assert who(log_in("kim")) == "kim"
    client.post(urlsplit(run("reset", "KIM")["link"]).path, {"password": "another long password"})
    assert (who(client), who(log_in("kim"))) == ("kim", None)

    assert (run("deactivate", "kim")["active"], who(client)) == (False, None)
    run("reactivate", "kim")
    changed = run("set", "kim", "--admin", "--email", "")
    assert run("list")["people"] == [changed]
    assert (changed["admin"], changed["active"], changed["email"]) == (True, True, "")


def test_commands_the_worker_and_pages_load_no_library_of_sign_on_or_notices():
    ours = ", ".join(f"memoryreview.{name}" for name in ("cli.admin", "worker.clock", "web.urls", "web.people_urls"))
    script = f"import django, sys; django.setup(); import {ours}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"apprise", "cryptography", "fido2", "jwt", "qrcode", "requests"} & set(loaded) == set()
