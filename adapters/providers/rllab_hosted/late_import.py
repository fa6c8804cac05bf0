"""Every rllab env imports `scipy.signal`, which is most of the time of a launcher's start.

Only a process that discounts rewards uses it, so it loads then.
"""

import importlib
import sys
from types import ModuleType
from typing import Any

_NAME = "scipy.signal"


def load_signal_late(spec: Any) -> None:
    """While this module runs, `import scipy.signal` binds only `scipy`, which loads it on use."""
    execute = spec.loader.exec_module

    def withdraw() -> None:
        if sys.modules.get(_NAME) is stand_in:
            del sys.modules[_NAME]

    def real_name(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        withdraw()
        return getattr(importlib.import_module(_NAME), name)

    def execute_without_it(module: ModuleType) -> None:
        importlib.import_module("scipy")
        sys.modules.setdefault(_NAME, stand_in)
        try:
            execute(module)
        finally:
            withdraw()

    stand_in = ModuleType(_NAME)
    vars(stand_in)["__getattr__"] = real_name
    spec.loader.exec_module = execute_without_it
