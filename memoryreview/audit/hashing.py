"""The one digest of the chains. No Django here: an export is checked with no database."""

import hashlib
import json
from datetime import UTC, datetime


def _spell(value: object) -> str:
    return value.astimezone(UTC).isoformat(timespec="microseconds") if isinstance(value, datetime) else repr(value)


_ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), default=_spell)


def canonical(value: object) -> str:
    """One spelling for a value, whichever database it has been through."""
    return _ENCODER.encode(value)


def digest(*parts: object) -> str:
    return hashlib.sha256(canonical(parts).encode()).hexdigest()
