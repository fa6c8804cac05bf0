"""The table of old names in docs/rllab.md. Run this module to write it anew."""

import importlib

from compat_tests.support import ROOT
from gymport.adapters.hook.name_table import listed_names, name_table

PAGE = ROOT / "docs" / "rllab.md"
HEADER = "| Module | Names |\n|---|---|\n"


def is_supported(name, entry):
    """Leaves out what a module only imports, and the placeholders for graph builders."""
    modules = [entry.whole] if entry.whole else [home.module for home in entry.homes.values()]
    homes = list(map(importlib.import_module, modules))
    origins = {getattr(getattr(home, name, None), "__module__", None) for home in homes}
    if name.startswith("_") or "gymport.adapters.rllab.api.symbolic" in origins:
        return False
    return not entry.whole or hasattr(homes[0], "__all__") or entry.whole in origins


def table():
    rows = {}
    for old, entry in sorted(name_table().items()):
        if old.partition(".")[0] != "gym":
            names = [name for name in listed_names(old) if is_supported(name, entry)]
            names = ["LOG_DIR", "PROJECT_PATH"] if old.startswith("rllab.config") else sorted(names)
            rows.setdefault(", ".join(f"`{name}`" for name in names), []).append(f"`{old}`")
    return "".join(f"| {', '.join(modules)} | {names} |\n" for names, modules in rows.items())


def test_the_page_lists_what_the_table_provides():
    listed = PAGE.read_text(encoding="utf-8").partition(HEADER)[2]
    assert listed == table(), "Run: python -m compat_tests.adapters.test_names_page"


if __name__ == "__main__":
    before = PAGE.read_text(encoding="utf-8").partition(HEADER)[0]
    PAGE.write_text(before + HEADER + table(), encoding="utf-8")
