"""Inside a package, an import looked beside the file first."""

import functools
import sys
from importlib.util import find_spec


@functools.cache
def is_sibling(package: str | None, name: str) -> bool:
    """A file that is run as a script is in no package."""
    if f"{package}.{name}" in sys.modules:
        return True
    spec = package and find_spec(f"{package}.{name}")
    return bool(spec and spec.has_location)
