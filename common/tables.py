"""Reads a CSV file as a program wrote it, or as a spreadsheet saved it again."""

import csv
import functools
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .errors import UsageError

MAX_BYTES = 500_000_000
MAX_TITLE_ROWS = 100

_SEPARATORS = ",;\t| "
_NUMBER = re.compile(r"[-+−]?(\d[\d.,'’\s]*|[.,]\d+)(e[-+]?\d+)?|[-+]?(nan|inf)", re.IGNORECASE)  # noqa: RUF001
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}
_PLAIN_DIGITS = str.maketrans("−", "-", "'’ \u00a0\u202f")  # noqa: RUF001


def plain_name(column: str) -> str:
    """A column's name without what people vary: letter case, spaces, dashes and underscores."""
    return re.sub(r"[\s_-]", "", column.casefold())


def row_error(path: Path, row: int, problem: str) -> UsageError:
    return UsageError(f"{path}, row {row}: {problem}")


@dataclass(frozen=True)
class Table:
    """`rows` has the cells of each row that is not empty, by the row's number in the file.

    A row that was cut off has fewer cells than there are columns.
    """

    path: Path
    columns: list[str]
    rows: dict[int, list[str]]
    separator: str = ","
    header_row: int = 1

    def place(self, column: str) -> int | None:
        """Where this column is, however its name is spelt."""
        places = [i for i, x in enumerate(self.columns) if x == column]
        if len(places) != 1:
            places = [i for i, x in enumerate(self.columns) if plain_name(x) == plain_name(column)]
        if len(places) > 1:
            raise row_error(
                self.path,
                self.header_row,
                f"the header names a column twice: {column}. Remove one.",
            )
        return places[0] if places else None

    def cells(self, place: int) -> list[str]:
        return [cells[place] if place < len(cells) else "" for cells in self.rows.values()]

    def number(self, cell: str, row: int) -> float | None:
        """The number in a cell of this row: NaN if it is empty, and None if it holds text."""
        text = cell.strip()
        if not text:
            return math.nan
        if not _NUMBER.fullmatch(text):
            return None
        text = text.translate(_PLAIN_DIGITS)
        mark = _decimal_mark(text) or self._usual_mark
        if mark is None and "," in text:
            raise row_error(
                self.path,
                row,
                f"the comma in {cell!r} could mark decimals or thousands. "
                "Save the numbers with a decimal point and no separator of thousands.",
            )
        grouping = "." if mark == "," else ","
        whole, point, fraction = text.partition(mark or ".")
        if _GROUPED[grouping].fullmatch(whole):
            whole = whole.replace(grouping, "")
        try:
            return float(whole + "." * bool(point) + fraction)
        except ValueError:
            return None

    def numbers(self, place: int) -> list[float | None]:
        """`number` for each cell of a column."""
        cells = self.cells(place)
        if self._usual_mark != ",":
            try:
                return list(map(float, cells))
            except ValueError:
                pass
        return list(map(self.number, cells, self.rows))

    @functools.cached_property
    def _usual_mark(self) -> str | None:
        """The first number that can be read in one way only decides for those like 1,234."""
        cells = map(str.strip, itertools.chain.from_iterable(self.rows.values()))
        numbers = (cell.translate(_PLAIN_DIGITS) for cell in cells if _NUMBER.fullmatch(cell))
        return next(filter(None, map(_decimal_mark, numbers)), None)


def _decimal_mark(number: str) -> str | None:
    """The decimal mark that this number shows its writer to use, if it shows one."""
    marks = re.findall("[.,]", number)
    if not marks:
        return None
    if not _GROUPED[marks[-1]].fullmatch(number):
        return marks[-1]
    return None if len(marks) == 1 else {".": ",", ",": "."}[marks[-1]]


def read_table(
    path: Path, expected: Sequence[str] = (), max_bytes: int = MAX_BYTES, errors: str = "strict"
) -> Table:
    """The table in a file. Its header is the row with the most `expected` names, or most names.

    `errors` says what becomes of bytes that are not UTF-8, as in `open`.
    """
    lines = _read_lines(path, max_bytes, errors)
    wanted = set(map(plain_name, expected))
    headers = (one for mark in _SEPARATORS for one in _headers(lines, mark, wanted))
    _, start, separator, columns = max(headers, key=lambda one: one[0], default=(0, 0, ",", []))
    if not columns and any(line.strip() for line in lines):
        raise row_error(path, 1, "no column has a name. The file must be UTF-8 CSV with a header.")
    rows = {}
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            row = start + reader.line_num
            if len(cells) > len(columns) and "".join(cells[len(columns) :]).strip():
                raise row_error(path, row, "it has more cells than the header. Name every column.")
            if any(map(str.strip, cells)):
                rows[row] = cells[: len(columns)]
    except csv.Error as error:
        raise row_error(path, start + reader.line_num, f"not valid CSV ({error}).") from None
    return Table(path, columns, rows, separator, start)


def _read_lines(path: Path, max_bytes: int, errors: str) -> list[str]:
    try:
        if path.stat().st_size > max_bytes:
            raise UsageError(f"{path} is larger than the limit of {max_bytes:,} bytes.")
        with path.open(encoding="utf-8-sig", errors=errors) as file:
            return file.readlines()
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it again as CSV in UTF-8.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def _headers(
    lines: list[str], separator: str, wanted: set[str]
) -> Iterator[tuple[tuple[int, ...], int, str, list[str]]]:
    """Each row above the data, with how well it does as the header when split in this way."""
    above: list[tuple[int, list[str]]] = []
    width = None
    for row, line in enumerate(lines[: MAX_TITLE_ROWS + 2], start=1):
        try:
            line = line.removeprefix("# ")  # As np.savetxt starts its header.
            split = csv.reader([line], delimiter=separator, skipinitialspace=True)
            cells = [cell.strip() for cell in next(split, [])]
        except csv.Error:
            continue
        while cells and not cells[-1]:
            cells.pop()
        filled = list(filter(None, cells))
        numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in filled)
        if above and numbers and 2 * numbers >= len(filled) and len(cells) >= len(above[-1][1]):
            width = len(cells)
            break
        if numbers < len(filled):
            above.append((row, cells))
    for row, cells in above:
        found = len(wanted & set(map(plain_name, cells)))
        names = sum(bool(cell) and not _NUMBER.fullmatch(cell) for cell in cells)
        # A space parts words too, so it counts as a separator only if the data fits it.
        if separator != " " or len(cells) == width:
            yield (found, names, len(cells) == width, row if width else -row), row, separator, cells
