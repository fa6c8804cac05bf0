"""The names that an old module had only because it imported them, as `np` in any of them."""

import importlib
import sys
from typing import Any

from .name_table import name_table
from .old_module import lineage

_USUAL = {"np": "numpy", "numpy": "numpy", "osp": "os.path", "scipy": "scipy", "six": "six"}


def borrowed(name: str) -> Any:
    """What this dotted name most plainly stood for, or None."""
    module, _, last = name.rpartition(".")
    root = lineage(module)[-1]
    table = name_table(root)
    # In a package, such a name is as likely to have been a module of its own.
    if any(other.startswith(f"{module}.") for other in table):
        return None
    if last in _USUAL or last == root:
        return importlib.import_module(_USUAL.get(last, last))
    near = [old for old in table if old.endswith(f".{last}") and old.count(".") <= 2]
    if shortest := [old for old in near if old.count(".") == min(x.count(".") for x in near)]:
        return importlib.import_module(shortest[0]) if len(shortest) == 1 else None
    if last in sys.stdlib_module_names and last not in ("antigravity", "this"):
        return importlib.import_module(last)
    homes = {entry.homes[last] for entry in table.values() if last in entry.homes}
    # Functions of one name lie in several old modules, and may differ.
    return homes.pop().load() if len(homes) == 1 and last[0].isupper() else None
