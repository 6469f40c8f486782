"""Reads the environment. A blank variable is unset, and a wrong one is refused by name, never by value."""

import math
import os
from urllib.parse import SplitResult, urlsplit

from memoryreview.errors import Invalid


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def whole_number(name: str, default: int) -> int:
    if not (typed := text(name) or str(default)).isdecimal():
        raise Invalid(f"{name} must be a whole number, in digits only.")
    return int(typed)


def seconds(name: str, default: float) -> float:
    try:
        value = float(text(name) or default)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise Invalid(f"{name} must be a number of seconds.")
    return value


def hosts(name: str) -> list[str]:
    listed = text(name).replace(",", " ").split()
    if any("/" in host for host in listed):
        raise Invalid(f"{name} takes host names with commas between, not URLs.")
    return listed


def url(name: str, *schemes: str) -> str:
    if not (typed := text(name)):
        return ""
    if not typed.startswith(beginnings := tuple(f"{scheme}://" for scheme in schemes)):
        raise Invalid(f"{name} must begin with {' or '.join(beginnings)}.")
    try:
        is_whole = not _is_cut_short(urlsplit(typed))
    except ValueError:
        is_whole = False
    if not is_whole:
        raise Invalid(f"{name} cannot be read. Check its port, and percent-encode any / ? # [ ] in its password.")
    return typed


def _is_cut_short(parts: SplitResult) -> bool:
    """A bare / ? or # ends the host early. Libraries then take part of the password for the port, and print it."""
    ports = [host.rpartition("]")[2].partition(":")[2] for host in parts.netloc.rpartition("@")[2].split(",")]
    has_bad_port = any(port and not (port.isdecimal() and int(port) < 2**16) for port in ports)
    rest = parts.path + parts.query.partition("=")[0] + parts.fragment
    return has_bad_port or bool(parts.netloc and "@" in rest)
