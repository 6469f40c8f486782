"""Every page, from the URL configuration: `python -m benchmarks.pages IDS` prints each one's address by its route."""

# ruff: noqa: E402
import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "memoryreview.settings"
django.setup()

from django.urls import get_resolver

from memoryreview import db
from memoryreview.accounts.passwords import reset_path
from memoryreview.accounts.people import find_person
from memoryreview.mirrors.uploads import start_upload, upload_folder
from memoryreview.stores.access import Access, open_store
from memoryreview.stores.invitations import invite
from memoryreview.worker.running import see_through


def addresses(ids: dict[str, str]) -> dict[str, str]:
    """Links expire, and an upload is shown only to its sender, so those are made afresh."""
    owner = find_person("owner").actor
    blanks = defaultdict(lambda: "none", ids, upload_id=_upload(open_store(owner, ids["store_id"])))
    found = {route: route.format_map(blanks) for route in _routes(get_resolver().url_patterns, "/")}
    store = f"/stores/{ids['store_id']}"
    return found | {
        "/accounts/reset/{token}/": reset_path(owner, find_person("person")),
        "/accounts/join/{token}/": invite(owner, "guest@example.com")[1],
        "/stores/{store_id}/checks/{dream_id}/": f"{store}/checks/{ids['check_id']}/",
        "/stores/{store_id}/questions/runs/{dream_id}/": f"{store}/questions/runs/{ids['run_id']}/",
    }


def _upload(access: Access) -> str:
    (folder := upload_folder(db.new_id("upl"))).mkdir(parents=True)
    (folder / "0").write_text("An uploaded note.\n")
    see_through(start_upload(access, folder.name, [("uploaded.md", None)]))
    return folder.name


def _routes(patterns: Sequence[Any], prefix: str) -> Iterator[str]:
    for pattern in patterns:
        route = prefix + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", str(pattern.pattern))
        yield from _routes(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]


if __name__ == "__main__":
    print(json.dumps(addresses(json.loads(sys.argv[1]))))
