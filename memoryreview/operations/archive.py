"""A backup's file: JSON lines compressed with zstd, then the SHA-256 of all that, in a frame that zstd passes over."""

import hashlib
import io
import os
import struct
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from memoryreview.errors import Invalid

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZSTD = struct.pack("<I", 0xFD2FB528)
_SKIPPABLE = struct.pack("<II", 0x184D2A50, 32)
_SEAL_BYTES = len(_SKIPPABLE) + 32
_BLOCK = 2**20

NOT_A_BACKUP = "This is not a file that `memoryreview backup` made."


def write(stream: IO[bytes], chunks: Iterable[bytes]) -> tuple[int, str]:
    """Gives the size and the SHA-256 of the whole file."""
    digest, size = hashlib.sha256(), 0
    for block in _compressed(chunks):
        digest.update(block)
        size += stream.write(block)
    digest.update(seal := _SKIPPABLE + digest.digest())
    return size + stream.write(seal), digest.hexdigest()


def _compressed(chunks: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zstd.ZstdCompressor()
    yield from map(compressor.compress, chunks)
    yield compressor.flush()


def check(stream: IO[bytes]) -> str:
    """Refuses a file that is not to the byte what was written. Gives its SHA-256."""
    left = stream.seek(0, os.SEEK_END) - _SEAL_BYTES
    stream.seek(0)
    if stream.read(len(_ZSTD)) != _ZSTD:
        raise Invalid(NOT_A_BACKUP)
    stream.seek(0)
    digest = hashlib.sha256()
    while left > 0 and (block := stream.read(min(left, _BLOCK))):
        digest.update(block)
        left -= len(block)
    if not (seal := stream.read()).startswith(_SKIPPABLE):
        raise Invalid("The backup is cut short or has been rewritten: it does not end with its checksum.")
    if seal != _SKIPPABLE + digest.digest():
        raise Invalid("The backup is damaged or has been altered: it does not match its checksum.")
    digest.update(seal)
    return digest.hexdigest()


@contextmanager
def lines(stream: IO[bytes]) -> Iterator[Iterator[bytes]]:
    stream.seek(0)
    try:
        with io.BufferedReader(zstd.ZstdFile(stream), _BLOCK) as unpacked:
            yield unpacked
    except (zstd.ZstdError, EOFError):
        raise Invalid(NOT_A_BACKUP) from None
