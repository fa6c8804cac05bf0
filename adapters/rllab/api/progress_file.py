"""progress.csv, in which every value stays under its own header."""

import csv
from collections.abc import Mapping
from pathlib import Path

from gymport.envs.errors import UsageError

from ...common.files import replacing

Row = Mapping[str, str]


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from taking a logged string for a formula."""
    if not cell.startswith(("=", "+", "-", "@", "\t", "\r")):
        return cell
    try:
        float(cell)
    except ValueError:
        return f"'{cell}"
    return cell


def _spelling(column: str) -> str:
    return column.casefold().replace(" ", "").replace("_", "")


def read_table(path: Path) -> tuple[list[str], list[Row]]:
    """The columns and rows. A file that a spreadsheet has saved in another form is refused."""
    changed = UsageError(
        f"{path} is no longer comma-separated UTF-8 with one header line. "
        "Save it in that form, or move it away."
    )
    try:
        with path.open(newline="", encoding="utf-8-sig") as file:
            header, *rows = [
                row for row in csv.reader(file, skipinitialspace=True) if "".join(row).strip()
            ] or [[]]
    except (UnicodeDecodeError, csv.Error) as error:
        raise changed from error
    header = [name.strip() for name in header]
    other_separator = len(header) == 1 and set(header[0]) & set(";\t|")
    if other_separator or "" in header or any(len(row) > len(header) for row in rows):
        raise changed
    return header, [dict(zip(header, row, strict=False)) for row in rows]


class ProgressFile:
    """Starts the file afresh, but for its first `keep_rows` rows."""

    def __init__(self, path: Path, keep_rows: int = 0) -> None:
        self._path = path
        self._columns: list[str] = []
        rows: list[Row] = []
        if keep_rows and path.exists():
            self._columns, rows = read_table(path)
        self._kept_columns = {_spelling(column): column for column in self._columns}
        self._rewrite(rows[:keep_rows])

    def _rewrite(self, rows: list[Row]) -> None:
        with replacing(self._path) as draft, draft.open("w", newline="", encoding="utf-8") as file:
            if self._columns:
                writer = csv.DictWriter(file, self._columns)
                writer.writeheader()
                writer.writerows(rows)

    def add(self, values: Row) -> None:
        row = {_as_text(key.strip()): _as_text(value) for key, value in values.items()}
        new_columns = [key for key in row if key not in self._columns]
        for key in new_columns:
            kept = self._kept_columns.get(_spelling(key), key)
            if kept not in row:
                raise UsageError(f"{self._path} has the column {kept!r}. Name it {key!r} again.")
        if new_columns:
            self._columns += new_columns
            self._rewrite([*read_table(self._path)[1], row])
        else:
            with self._path.open("a", newline="", encoding="utf-8") as file:
                csv.DictWriter(file, self._columns).writerow(row)
