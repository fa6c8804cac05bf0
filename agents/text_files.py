"""Writes text whole, and records as CSV."""

import csv
import io
import os
from collections.abc import Iterable, Mapping
from typing import Any

from gymport.common.files import replacing
from gymport.common.formulas import as_text


class Verbatim(str):
    """Text that the user has put into the very file, and that goes back as it was."""


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode())


def as_csv(records: Iterable[Mapping[str, Any]], line_end: str = "\r\n") -> str:
    """A line for each record, and a column for each key that any of them has."""
    rows = [{_as_text(name): _as_text(value) for name, value in one.items()} for one in records]
    text, columns = io.StringIO(), list(dict.fromkeys(name for row in rows for name in row))
    writer = csv.DictWriter(text, columns, lineterminator=line_end)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _as_text(value: Any) -> Any:
    return as_text(value) if isinstance(value, str) and not isinstance(value, Verbatim) else value
