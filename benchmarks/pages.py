"""Every page's address, from the URL configuration: `python -m benchmarks.pages` prints them with their blanks."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

import django
from django.urls import get_resolver


def _routes(patterns: Sequence[Any], prefix: str) -> Iterator[str]:
    for pattern in patterns:
        route = prefix + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", str(pattern.pattern))
        yield from _routes(pattern.url_patterns, route) if hasattr(pattern, "url_patterns") else [route]


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "memoryreview.settings"
    django.setup()
    print(*_routes(get_resolver().url_patterns, "/"), sep="\n")
