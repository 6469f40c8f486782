"""Opens a transcript that is compressed with zstd, and refuses a bomb."""

import sys
from typing import IO, cast

from memoryreview.errors import Invalid
from memoryreview.transcripts.readers.records import OverLimit

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_UNPACKED_BYTES = 20 * 2**30
MAX_RATIO = 200
_SMALL_BYTES = 100 * 2**20


def most_unpacked(packed_size: int) -> int:
    return min(MAX_UNPACKED_BYTES, max(_SMALL_BYTES, packed_size * MAX_RATIO))


def unpacked(stream: IO[bytes]) -> IO[bytes]:
    """A header can understate the size, so it is unpacked once to no end before any of it is used."""
    stream.seek(0)
    if stream.read(4) != b"\x28\xb5\x2f\xfd":
        return stream
    stream.seek(0)
    content = zstd.ZstdFile(stream)
    try:
        while content.read(2**20):
            if content.tell() > most_unpacked(stream.tell()):
                raise OverLimit(
                    f"It unpacks to more than the limit: {MAX_UNPACKED_BYTES // 2**30} GB, "
                    f"and {MAX_RATIO} times its own size."
                )
    except (zstd.ZstdError, EOFError):
        raise Invalid("Its compressed data is damaged or cut short.") from None
    return cast("IO[bytes]", content)
