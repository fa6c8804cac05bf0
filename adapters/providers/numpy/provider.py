"""Answers for no module. It has the project's lines rewritten for an older NumPy."""

from typing import Any

from ...hook import stack
from ...hook.patches import Patches
from ...hook.provider import Provider
from ...hook.rewriting.transform import use_pass
from . import changes, indexing
from .rewriter import NumPy1

# The libraries whose functions `replacing.py` may hold.
_REWRITTEN_FOR = {"numpy", "pandas", "pillow", "python", "scipy"}


class OldNumPy(Provider):
    changes = changes.CHANGES
    is_listed = False

    def follow_settings(self, patches: Patches) -> None:
        if stack.current().parts.keys() & _REWRITTEN_FOR:
            use_pass(NumPy1, patches)
            patches.after_import("numpy", _note_types)
        if changes.takes_floats() and not changes.FLOAT_SIZES.applies:
            changes.FLOAT_SIZES.undo(patches)  # type: ignore[misc]


def _note_types(np: Any) -> None:
    indexing.LISTS.add(np.bool_)
    indexing.FLOATS.update([np.bool_, np.float32, np.float64])


PROVIDER = OldNumPy()
