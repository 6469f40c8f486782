"""As users run it: commands beside a running server, and the bytes of the data folder."""

import json
import random
import re

import httpx
from django.conf import settings

from tests.redaction.holding import MARKER


def files_holding(folder, text):
    return [file.name for file in folder.rglob("*") if file.is_file() and text.encode() in file.read_bytes().lower()]


def test_redacting_beside_a_running_server(installation, signed_in):
    notes, seeded = installation.folder / "notes", random.Random(1)
    notes.mkdir()
    for number in range(300):
        words = [f"{seeded.getrandbits(24):x}" for _ in range(seeded.randint(1, 900))]
        (notes / f"{number}.md").write_text(" ".join([*words, MARKER.title() * (number % 3 == 0)]))
    (notes / f"{MARKER}.md").write_text("timbuktu")
    said = {"title": MARKER, "messages": [{"role": "user", "content": f"Remember that the {MARKER} port is 81."}]}
    (notes / "session.json").write_text(json.dumps(said))
    store = installation.run("import", "--store", "s", notes)["store_id"]
    installation.add_user("ann", "--admin")
    key = installation.add_key("root", "--admin")
    installation.run("dream", "--store", "s")
    checkpoint = installation.folder / "checkpoint.json"
    checkpoint.write_text(json.dumps(installation.run("checkpoint")))
    server = installation.serve()
    browser, root = signed_in(server, "ann"), f"/stores/{store}/"
    assert bool(files_holding(installation.home, MARKER)) != settings.ON_POSTGRESQL

    redact = ("redact", "--store", "s", "--text", "-", "--reason", f"{MARKER} asked")
    unconfirmed = installation.attempt(*redact, stdin=MARKER + "\n")
    assert (unconfirmed.returncode, "Current files: 101" in unconfirmed.stdout) == (1, True)
    assert installation.run(*redact, "--yes", stdin=MARKER + "\n")["warnings"] == []
    assert files_holding(installation.home, MARKER) == []
    assert "is erased" in browser.post(f"{root}redact/", data={"text": "timbuktu", "reason": "x", "confirm": "y"}).text
    assert files_holding(installation.home, "timbuktu") == []

    addresses = set(
        re.findall(
            rf'href="({root}[^"#]*)"',
            "".join(browser.get(root + page).text for page in ("", "history/", "sessions/", "review/")),
        )
    )
    addresses = {re.sub(r"[0-9a-f]{23}|\d+\.md", "", address): address for address in sorted(addresses)}.values()
    replies = [browser.get(address) for address in (*addresses, f"{root}proof/?download=csv")]
    for address in (
        *(
            f"/api/{what}store_id={store}"
            for what in ("files?content=true&", "sessions?", "proposals?", "search?q=redacted&")
        ),
        f"/v1/memory_stores/{store}/memory_versions?view=full",
    ):
        replies.append(httpx.get(server.url + address, headers={"x-api-key": key}))
    assert [str(reply.url) for reply in replies if reply.status_code != 200 or MARKER in reply.text.lower()] == []
    assert installation.run("verify", "--checkpoint", checkpoint)["ok"]

    export = installation.folder / "audit.jsonl"
    installation.run("audit", "--store", "s", export)
    assert export.read_bytes() == browser.get(f"{root}proof/?download=jsonl").content
    installation.env["MEMORYREVIEW_HOME"] = str(nowhere := installation.folder / "nowhere")
    assert installation.run("verify-export", export, "--checkpoint", checkpoint)["ok"]
    assert (MARKER in export.read_text().lower(), nowhere.exists()) == (False, False)
