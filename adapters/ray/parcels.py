"""Files on their way between machines: a tar archive, in pieces, in Ray's object store."""

import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import calls

# No process holds more than a piece in memory, and Ray spills to disk what the store cannot hold.
_PIECE_BYTES = 16 << 20

Parcel = list[Any]


def pack(files: Mapping[str, Path], follow_links: bool = True) -> Parcel:
    """Store each file or folder under its name."""

    with tempfile.TemporaryFile() as file:
        with tarfile.open(fileobj=file, mode="w", dereference=follow_links) as archive:
            for name, path in files.items():
                archive.add(path, name)
        file.seek(0)
        return [calls.put(piece) for piece in iter(lambda: file.read(_PIECE_BYTES), b"")]


def unpack(parcel: Parcel, folder: Path) -> None:

    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder) as file:
        for piece in parcel:
            file.write(calls.get(piece))
        file.seek(0)
        with tarfile.open(fileobj=file) as archive:
            archive.extraction_filter = getattr(tarfile, "tar_filter", None)
            archive.extractall(folder)
