"""Keeps a spreadsheet from reading users' text as anything else."""


def as_text(cell: str, keep_numbers: bool = False) -> str:
    """A leading apostrophe stops a cell from being read as a formula, a number or a date.

    With `keep_numbers`, only what could be a formula gets one.
    """
    first = cell[:1]
    is_formula = first in ("=", "+", "-", "@") or first.isspace()
    if not keep_numbers:
        return f"'{cell}" if is_formula or first.isdigit() else cell
    try:
        float(cell)
    except ValueError:
        return f"'{cell}" if is_formula else cell
    return cell
