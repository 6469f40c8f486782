import json
import threading

from tests.dreams.test_claude import GATHERED, SAID, proposing
from tests.support.installation import COMMAND
from tests.support.services import running, wait_for


def test_a_dream_killed_in_mid_request_records_nothing_then_resumes_without_paying_again(installation, claude):
    installation.env |= claude.env
    (installation.folder / "in").mkdir()
    (installation.folder / "in/calendar.md").write_text("- Meetings last 25 minutes.\n")
    messages = [{"role": "assistant", "content": "Thursday?"}, {"role": "user", "content": SAID}]
    (installation.folder / "in/s.json").write_text(json.dumps({"messages": messages}))
    store = installation.run("import", "--store", "s", "in")["store_id"]

    def shell(code):
        assert installation.attempt("shell", "-c", code).returncode == 0

    shell(f"Policy.objects.create(store_id={store!r}, model_allowed=True)")
    killed = threading.Event()
    claude.will("Gathered", GATHERED)
    claude.will("Consolidated", lambda _: killed.wait(60) and 500, proposing())
    with running([*COMMAND, "dream", "--store", "s"], env=installation.env) as process:
        wait_for(lambda: claude.asked("Consolidated"), "the second request")
        process.kill()
    killed.set()
    assert installation.run("proposals", "--store", "s")["proposals"] == []

    shell("assert Job.objects.filter(status='running').update(lease_until='2000-01-01T00:00Z') == 1")
    resumed = installation.run("dream", "--store", "s")
    assert (resumed["status"], len(resumed["proposals"]), len(claude.asked("Gathered"))) == ("completed", 1, 1)
    assert resumed["usage"]["output_tokens"] > 32_000
    assert installation.run("verify")["ok"]
