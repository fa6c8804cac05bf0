"""From a snapshot's file to the pickle in it, through any compression that joblib has offered."""

import bz2
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from gymport.common.errors import MissingDependency, UsageError

from ...api.snapshot_format import MAX_BYTES, FileName

_PIECE_BYTES = 1 << 20
_OLD_JOBLIB_HEADER = re.compile(rb"ZF0x[0-9a-f]+L? *")  # Before joblib 0.10.
_ZLIB_OR_GZIP = 47


def _decompressor(start: bytes) -> Any:
    if start.startswith((b"\x78", b"\x1f\x8b")):
        return zlib.decompressobj(_ZLIB_OR_GZIP)
    if start.startswith(b"BZh"):
        return bz2.BZ2Decompressor()
    if start.startswith((b"\xfd7zXZ", b"\x5d\x00\x00")):
        return lzma.LZMADecompressor()
    if start.startswith(b"\x04\x22\x4d\x18"):
        try:
            from lz4.frame import LZ4FrameDecompressor
        except ImportError:
            raise MissingDependency("This file is packed with LZ4. Run: pip install lz4") from None
        return LZ4FrameDecompressor()
    return None


def pieces(file: IO[bytes]) -> Iterator[bytes]:
    """The pickle in a file, a megabyte at a time."""
    data = file.read(_PIECE_BYTES)
    if header := _OLD_JOBLIB_HEADER.match(data):
        data = data[header.end() :]
    stream = _decompressor(data)
    if stream is None:
        yield data
        yield from iter(lambda: file.read(_PIECE_BYTES), b"")
        return
    while not stream.eof:
        piece = stream.decompress(data, _PIECE_BYTES)
        data = getattr(stream, "unconsumed_tail", b"")  # The others keep what they have not used.
        if piece:
            yield piece
        elif not stream.eof and not (data := data + file.read(_PIECE_BYTES)):
            raise EOFError("it ends before its checksum")


def unpack(file: IO[bytes], name: Any) -> bytes:
    """All of the pickle in a file."""
    parts, size = [], 0
    for piece in pieces(file):
        parts.append(piece)
        size += len(piece)
        if size > MAX_BYTES:
            raise UsageError(
                f"{name} holds more than {MAX_BYTES >> 30} GiB, the limit for a snapshot."
            )
    return b"".join(parts)


def read_pickle(path: FileName) -> bytes:
    if not Path(path).is_file():
        raise UsageError(f"{path} is not a file. Give a snapshot, such as params.pkl or itr_9.pkl.")
    with open(path, "rb") as file:
        return unpack(file, path)


@contextmanager
def reporting_damage(path: Any) -> Iterator[None]:
    """A broken pickle can raise nearly anything. Turn that into one message."""
    try:
        yield
    except (UsageError, MissingDependency):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno:  # bz2 reports damage without a number.
            raise
        raise UsageError(
            f"{path} is not an rllab snapshot, or it is damaged or cut short "
            f"({type(error).__name__}: {error}). Try another snapshot of the run."
        ) from error
