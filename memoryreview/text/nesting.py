import re
from itertools import accumulate

from memoryreview.errors import Invalid

MAX_NESTING = 64
_STRING = re.compile(rb'"(?:[^"\\]++|\\.?)*+"?', re.DOTALL)
_STEPS = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_OTHER_BYTES = bytes(byte for byte in range(256) if byte not in _STEPS)


def check_nesting(json_text: bytes) -> None:
    """Refuses deeply nested JSON before any parser recurses into it."""
    if json_text.count(b"[") + json_text.count(b"{") > MAX_NESTING:
        brackets = _STRING.sub(b"", json_text).translate(None, _OTHER_BYTES)
        if MAX_NESTING + 1 in accumulate(map(_STEPS.__getitem__, brackets)):
            raise Invalid(f"The JSON is nested more than {MAX_NESTING} levels deep.")
