"""Writes rows of results as plain text, Markdown or LaTeX. Users' names stay text in each."""

import json
import math
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from gymport.common.errors import UsageError

from ..statistics import Estimate
from ..text_files import write_text

FIGURE_SUFFIXES = (".png", ".svg", ".pdf")
SUFFIXES = (".csv", ".json", ".md", ".tex", *FIGURE_SUFFIXES)
UNDEFINED = "n/a"

_LATEX = {
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After a line break, these would be read as its options.
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
}

Rows = Sequence[Sequence[str]]


def check_suffix(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise UsageError(f"Cannot save a duel as {path}. End the name in {', '.join(SUFFIXES)}.")
    return suffix


class Tabular(Protocol):
    def summary(self) -> Any: ...
    def as_csv(self) -> str: ...
    def as_markdown(self, measure: str) -> str: ...
    def as_latex(self, measure: str) -> str: ...


def save(
    results: Tabular, path: str | os.PathLike[str], measure: str, draw: Callable[..., None]
) -> None:
    """Write the format that the suffix names. A figure is left to `draw(path, measure)`."""
    writers = {
        ".csv": results.as_csv,
        ".json": lambda: json.dumps(results.summary(), indent=2, default=repr) + "\n",
        ".md": lambda: results.as_markdown(measure),
        ".tex": lambda: results.as_latex(measure),
    }
    if write := writers.get(check_suffix(path)):
        write_text(path, write())
    else:
        draw(path, measure)


def labels(estimates: Sequence[Estimate]) -> list[str]:
    """Each as `mean ± margin`, with the decimals that a typical margin calls for.

    A lopsided interval, such as that of a rate, is given by its ends.
    """
    margins = [one.margin for one in estimates if one.margin > 1e-9]
    decimals = max(1, math.ceil(math.log10(5 / (float(np.median(margins)) if margins else 0.01))))
    lopsided = any(abs(one.low + one.high - 2 * one.mean) > 1e-6 for one in estimates)

    def label(estimate: Estimate) -> str:
        mean, low, high, margin = (f"{x:.{decimals}f}" for x in (*estimate, estimate.margin))
        if math.isnan(estimate.margin):
            return UNDEFINED if math.isnan(estimate.mean) else mean
        return f"{mean} ({low} to {high})" if lopsided else f"{mean} ± {margin}"

    return list(map(label, estimates))


def as_text(title: str, rows: Rows, names: int = 1) -> str:
    """The first row is the header. The first `names` columns go left, and the figures right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "   ".join(
            cell.ljust(width) if place < names else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]
    return "\n".join([title, *lines])


def as_markdown(title: str, rows: Rows, names: int = 1) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", " ".join(text.split()))

    header, *body = ("| " + " | ".join(map(escaped, row)) + " |" for row in rows)
    rule = "|" + "---|" * names + "--:|" * (len(rows[0]) - names)
    return "\n".join([escaped(title), "", header, rule, *body]) + "\n"


def as_latex(title: str, rows: Rows, names: int = 1) -> str:
    """A `tabular` for the booktabs package, with the title in a comment."""

    def escaped(text: str) -> str:
        plain = "".join(_LATEX.get(sign, sign) for sign in " ".join(text.split()))
        return re.sub(r"(^|[ (])-(?=\d)", r"\1$-$", plain)

    header, *body = (" & ".join(map(escaped, row)) + r" \\" for row in rows)
    columns = "l" * names + "r" * (len(rows[0]) - names)
    opening = [
        f"% {' '.join(title.split())}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        header,
        r"\midrule",
    ]
    return "\n".join([*opening, *body, r"\bottomrule", r"\end{tabular}"]) + "\n"
