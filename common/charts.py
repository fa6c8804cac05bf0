"""Charts saved as pictures. They need no display, and leave pyplot's state alone.

A PDF or SVG is drawn for print: as wide as a column, or as a page if it needs more, in small type.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from .files import replacing

__all__ = ["chart", "is_for_print", "line_style", "save_learning_curve"]

COLUMN_INCHES, PAGE_INCHES = 3.4, 7.0
# Okabe and Ito's colours, which stay apart under colour blindness, and an indigo.
COLORS = ("#0072B2", "#E69F00", "#000000", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#332288")
# In greyscale the dashes and the markers tell the lines apart.
_DASHES = ("-", "--", ":", "-.", (0, (4, 1, 1, 1, 1, 1)))
_MARKERS = "os^DvPX<>*h"
_PRINT_STYLE = {
    "font.size": 8,
    "axes.titlesize": 8,
    "legend.fontsize": 7,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.5,
    "pdf.fonttype": 42,  # Publishers refuse the Type 3 fonts that are the default.
}


def is_for_print(path: str | os.PathLike[str]) -> bool:
    """Whether this file gets the style for print."""
    return Path(path).suffix.lower() in (".pdf", ".svg")


def line_style(number: int) -> dict[str, Any]:
    """The colour, dashes and marker of a chart's line of this number."""
    parts = {"color": COLORS, "linestyle": _DASHES, "marker": _MARKERS}
    return {name: choices[number % len(choices)] for name, choices in parts.items()}


@contextmanager
def chart(
    path: str | os.PathLike[str],
    size: tuple[float, float] = (7, 4),
    print_size: tuple[float, float] = (COLUMN_INCHES, 2.3),
    **panels: Any,
) -> Iterator[Any]:
    """Yield matplotlib axes, and save their figure to `path` afterwards.

    Sizes are in inches. `print_size` is the least that is needed in print, and is widened to a
    column or a page. `panels` go to `Figure.subplots`.
    """
    import matplotlib.style
    from matplotlib.figure import Figure

    # Labels hold users' names, in which a dollar sign is not the start of a formula.
    styles: list[Any] = [{"text.parse_math": False}]
    if is_for_print(path):
        width, height = print_size
        size = COLUMN_INCHES if width <= COLUMN_INCHES else max(width, PAGE_INCHES), height
        styles = ["default", _PRINT_STYLE, *styles]
    with matplotlib.style.context(styles):
        figure = Figure(figsize=size, layout="constrained")
        yield figure.subplots(**panels)
        with replacing(path) as draft:
            figure.savefig(draft, dpi=300 if is_for_print(path) else 100)


def save_learning_curve(
    path: str | os.PathLike[str],
    x: ArrayLike,
    curves: Mapping[str, ArrayLike],
    xlabel: str,
    ylabel: str,
) -> None:
    """Draw each curve over `x`. A NaN marks a point at which that curve was not measured."""
    import numpy as np

    with chart(path) as axes:
        for number, (label, curve) in enumerate(curves.items()):
            y = np.asarray(curve, float)
            measured = np.isfinite(y)
            style = line_style(number) | ({} if measured.sum() < 40 else {"marker": None})
            axes.plot(np.asarray(x)[measured], y[measured], label=label, **style)
        axes.set(xlabel=xlabel, ylabel=ylabel)
        axes.grid(alpha=0.3)
        if len(curves) > 1:
            axes.legend()
