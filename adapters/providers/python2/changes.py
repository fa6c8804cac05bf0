"""How Python has changed between releases."""

from ...hook.changes import Change

NUMPY_INTEGERS = Change("python", "3", "A NumPy integer of 64 bits is no longer an int.")

CHANGES: tuple[Change, ...] = (
    Change("python", "3", "Division, rounding, printing and the draws of `random` have changed."),
    Change("python", "3", "Dicts and sets are no longer in the order of an unsalted hash."),
    NUMPY_INTEGERS,
    Change(
        "python",
        "3",
        "Where keys collide, the order of a dict that a library has copied or loaded may differ.",
        has_remedy=False,
        met_by=("copy.deepcopy", "*ickle.load*"),
    ),
    Change("python", "3.7", "async and await are keywords.", met_by=("async", "await")),
)
