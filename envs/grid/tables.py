"""Reads columns of whole numbers from an episode's file."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gymport.common.tables import Table, read_table, row_error

__all__ = ["MAX_FILE_BYTES", "read_columns", "row_error"]

MAX_FILE_BYTES = 4_000_000
# A spreadsheet may add ".0" or ",00". With three zeros it could as well mean thousands.
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


def read_columns(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, list[int]]]:
    """Each row's number in the file, and its values in the named columns."""
    table = read_table(path, columns, MAX_FILE_BYTES, errors="replace")
    places = [place for column in columns if (place := table.place(column)) is not None]
    if len(places) < len(columns):
        missing = [column for column in columns if table.place(column) is None]
        raise row_error(
            path,
            table.header_row or 1,
            f"no column {' or '.join(map(repr, missing))}. "
            f"The file must be UTF-8 CSV with the header {','.join(columns)}.",
        )
    for row, *cells in zip(table.rows, *map(table.cells, places), strict=True):
        yield row, [_whole_number(table, row, *pair) for pair in zip(columns, cells, strict=True)]


def _whole_number(table: Table, row: int, column: str, cell: str) -> int:
    value = None if _THOUSANDS.fullmatch(cell.strip()) else table.number(cell, row)
    if value is None or not value.is_integer() or abs(value) >= 1e9:
        problem = f"{column} must be a plain whole number, not {cell[:40]!r}."
        raise row_error(table.path, row, problem)
    return int(value)
