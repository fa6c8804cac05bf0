"""progress.csv, in which every value stays under its own header and every row is whole."""

import csv
import io
import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from gymport.common import tables
from gymport.common.files import replacing, writing_to
from gymport.common.formulas import as_text
from gymport.common.tables import Table, plain_name, row_error

Row = Mapping[str, str]

# gymport reads these itself, so they get rllab's spelling back at once.
_KNOWN = ("Iteration", "AverageReturn", "MaxReturn", "MinReturn")


def _plain_cells(table: Table, place: int) -> list[str]:
    """A column, with its numbers as Python writes them if a spreadsheet wrote them otherwise."""
    cells = table.cells(place)
    if table.separator == "," and all(cell.isascii() and "," not in cell for cell in cells):
        return cells
    numbers = table.numbers(place)
    if None in numbers:
        return cells
    return [_spelt(x, cell) for x, cell in zip(numbers, cells, strict=True) if x is not None]


def _spelt(number: float, cell: str) -> str:
    if math.isnan(number) or cell.lstrip("-").isdigit():
        return cell
    return repr(number)


def _ends_within_a_line(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        return file.read() not in b"\r\n"


def clean_rows(table: Table) -> tuple[list[str], list[Row]]:
    """The columns and rows as the logger would have written them, less a row that was cut off."""
    known = {table.place(name): name for name in _KNOWN}
    columns: dict[str, list[str]] = {}
    for place, name in enumerate(table.columns):
        if not name and not place and all(map(str.isdigit, table.cells(place))):
            continue  # The index that pandas adds.
        if not name or name in columns:
            problem = f"column {place + 1} needs a name of its own. Give it one, or delete it."
            raise row_error(table.path, table.header_row, problem)
        columns[known.get(place, name)] = _plain_cells(table, place)
    by_row = zip(*columns.values(), strict=True)
    rows: list[Row] = [dict(zip(columns, cells, strict=True)) for cells in by_row]
    is_short = rows and len([*table.rows.values()][-1]) < len(table.columns)
    return list(columns), rows[:-1] if is_short and _ends_within_a_line(table.path) else rows


def open_table(path: Path) -> Table:
    return tables.read_table(path, _KNOWN)


def read_table(path: Path) -> tuple[list[str], list[Row]]:
    """The columns and rows of a progress file, also after a spreadsheet has saved it."""
    return clean_rows(open_table(path))


def write_table(path: Path, columns: Sequence[str], rows: Sequence[Row]) -> None:
    with replacing(path) as draft, draft.open("w", newline="", encoding="utf-8") as file:
        if columns:
            writer = csv.DictWriter(file, columns)
            writer.writeheader()
            writer.writerows(rows)


class ProgressFile:
    """Starts the file afresh, but for its first `keep_rows` rows."""

    def __init__(self, path: Path, keep_rows: int = 0) -> None:
        self._path = path
        self._columns, rows = read_table(path) if keep_rows and path.exists() else ([], [])
        self._rows = rows[:keep_rows]
        self._not_yet_logged = list(self._columns)
        write_table(path, self._columns, self._rows)

    def add(self, values: Row) -> None:
        row = {
            as_text(key.strip(), keep_numbers=True): as_text(value, keep_numbers=True)
            for key, value in values.items()
        }
        self._not_yet_logged = [name for name in self._not_yet_logged if name not in row]
        if new_columns := [key for key in row if key not in self._columns]:
            for column in new_columns:
                self._add_column(column)
            write_table(self._path, self._columns, [*self._rows, row])
        else:
            self._append(row)
        self._rows.append(row)

    def _add_column(self, column: str) -> None:
        """A kept column of the same name in another spelling becomes this one again."""
        kept = next((x for x in self._not_yet_logged if plain_name(x) == plain_name(column)), None)
        if kept is None:
            self._columns.append(column)
            return
        self._not_yet_logged.remove(kept)
        self._columns[self._columns.index(kept)] = column
        self._rows = [
            {column if name == kept else name: cell for name, cell in row.items()}
            for row in self._rows
        ]

    def _append(self, row: Row) -> None:
        line = io.StringIO()
        csv.DictWriter(line, self._columns).writerow(row)
        with writing_to(self._path):
            size = self._path.stat().st_size if self._path.exists() else 0
            try:
                with self._path.open("a", newline="", encoding="utf-8") as file:
                    file.write(line.getvalue())
            except BaseException:
                os.truncate(self._path, size)  # Half a row would pass for a whole one.
                raise
