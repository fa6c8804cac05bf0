"""How pandas and Pillow have changed between releases."""

from ...hook import stack
from ...hook.changes import Change
from ...hook.patches import Patches
from ...hook.rewriting.transform import use_pass
from ..numpy.changes import of_functions
from ..numpy.replacing import replace_once_loaded
from .chains import Chains

_REMEDIES = ".removed.remedies"


def _uses_pandas() -> bool:
    """Its remedies slow some common lines down, which other programs are spared."""
    return stack.current().parts["pandas"].is_used


def _give_labels(patches: Patches) -> None:
    if _uses_pandas():
        names = "pandas.Series.argmax", "pandas.Series.argmin", "numpy.argmax", "numpy.argmin"
        replace_once_loaded(names, f"{_REMEDIES}.label_of_extreme", patches)


def _write_through(patches: Patches) -> None:
    if _uses_pandas():
        use_pass(Chains, patches)


CHANGES = (
    Change(
        "pandas",
        "1.0",
        "The argmax of a Series is now a position, and not a label.",
        _give_labels,
        met_by=("*argmax", "*argmin"),
    ),
    Change(
        "pandas", "3.0", "`table[column][row] = x` no longer changes the table.", _write_through
    ),
    of_functions(
        ("PIL.Image.Image.resize",),
        "7.0",
        "resize is bicubic by default, where it took the nearest pixel.",
        f"{_REMEDIES}.resize",
        library="pillow",
    ),
    of_functions(
        ("PIL.Image.Image.convert",),
        "7.0",
        "A grey picture is now rounded to the nearest level, and not down.",
        f"{_REMEDIES}.grey_rounded_down",
        library="pillow",
    ),
    of_functions(
        ("PIL.Image.Image.convert",),
        "4.3",
        "A grey picture is now computed in another precision.",
        f"{_REMEDIES}.grey_in_thousandths",
        library="pillow",
    ),
)
