import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect


def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_description(installation):
    server = installation.serve("--demo")
    store = installation.run("import", "--store", "demo", installation.folder / server.log.name)["store_id"]
    config = installation.folder / "schemathesis.toml"
    config.write_text(f'[parameters]\nstore_id = "{store}"\n"body.store_id" = "{store}"\n')
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "--config-file", config),
        *("run", f"{server.url}/api/openapi.json", "-H", f"x-api-key: {installation.add_key('bot', '--admin')}"),
        *("--checks", "not_a_server_error,response_schema_conformance,status_code_conformance"),
        *("--phases", "examples,coverage,fuzzing", "--max-examples", "25", "--seed", "1"),
        *("--suppress-health-check", "all"),
    ]
    done = subprocess.run(command, cwd=installation.folder, env=installation.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert installation.run("verify")["ok"]


def test_the_docs_page_loads_nothing_from_elsewhere(installation, page):
    server, requested = installation.serve(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{server.url}/api/docs")
    expect(page.get_by_text("/api/commits").first).to_be_visible(timeout=30_000)
    assert [url for url in requested if not url.startswith((server.url, "data:"))] == []
