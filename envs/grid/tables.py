"""Reads columns of whole numbers from a CSV file, as pandas or a spreadsheet saves it."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import UsageError

MAX_FILE_BYTES = 4_000_000
MAX_TITLE_ROWS = 100
_SEPARATORS = ",;\t|"
# A spreadsheet may add ".0" or ",00". With three zeros it could as well mean thousands.
_WHOLE_NUMBER = re.compile(r"([+-]?\d{1,9})(?:[.,](?:0{1,2}|0{4,}))?")


def row_error(path: Path, row: int, problem: str) -> UsageError:
    return UsageError(f"{path}, row {row}: {problem}")


def read_columns(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, list[int]]]:
    """Each row's number in the file, and its values in the named columns."""
    lines = _read_lines(path)
    header_row, separator, names = _find_header(path, lines, columns)
    places = [names.index(column) for column in columns]
    reader = csv.reader(lines[header_row:], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            row = header_row + reader.line_num
            if not "".join(cells).strip():
                continue
            if "".join(cells[len(names) :]).strip():
                raise row_error(path, row, "it has more cells than the header. Name every column.")
            cells += [""] * (len(names) - len(cells))
            yield row, [_whole_number(path, row, names[place], cells[place]) for place in places]
    except csv.Error as error:
        raise row_error(path, header_row + reader.line_num, f"not valid CSV ({error}).") from None


def _read_lines(path: Path) -> list[str]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UsageError(f"{path} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
        return path.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def _find_header(
    path: Path, lines: list[str], columns: Sequence[str]
) -> tuple[int, str, list[str]]:
    """The first row that names every column, with its separator and its names."""
    closest_row, closest_missing = 1, list(columns)
    for row, line in enumerate(lines[: MAX_TITLE_ROWS + 1], start=1):
        for separator in _SEPARATORS:
            names = [_plain_name(cell) for cell in line.split(separator)]
            missing = [column for column in columns if column not in names]
            if not missing:
                if any(names.count(column) > 1 for column in columns):
                    raise row_error(path, row, "the header names a column twice. Remove one.")
                return row, separator, names
            if len(missing) < len(closest_missing):
                closest_row, closest_missing = row, missing
    raise row_error(
        path,
        closest_row,
        f"no column {' or '.join(map(repr, closest_missing))}. "
        f"The file must be UTF-8 CSV with the header {','.join(columns)}.",
    )


def _plain_name(cell: str) -> str:
    return "_".join(cell.replace('"', " ").replace("-", " ").lower().split())


def _whole_number(path: Path, row: int, column: str, cell: str) -> int:
    match = _WHOLE_NUMBER.fullmatch(cell.strip())
    if match is None:
        raise row_error(path, row, f"{column} must be a plain whole number, not {cell[:40]!r}.")
    return int(match[1])
