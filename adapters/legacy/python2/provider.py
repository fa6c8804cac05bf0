"""Reads the project as Python 2 when `--python2` asks, and answers for the renamed modules."""

import importlib
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

from .. import settings
from ..lookup import current_import, is_installed, is_library
from ..names import OldModule
from ..patches import Patches
from ..provider import Provider
from ..sources import use_parser
from .parsing import parse_project_file, parse_python3
from .signs import EXTRA, RENAMED_MODULES


class Python2(Provider):
    roots = tuple(RENAMED_MODULES)
    extra = EXTRA
    is_listed = False
    _is_on = False

    def activate(self, patches: Patches) -> None:
        use_parser(parse_python3, patches)

    def follow_settings(self, patches: Patches) -> None:
        if settings.current.python2 and not self._is_on:
            if not is_installed("fissix"):
                from gymport.envs.errors import UsageError

                raise UsageError(f'--python2 needs an extra: pip install "gymport[{EXTRA}]"')
            from .library import restore_library

            patches.replace(self, "_is_on", True)
            restore_library(patches)
            use_parser(parse_project_file, patches)

    def serves(self, root: str) -> bool:
        # Libraries try these names to learn which Python they are on.
        return self._is_on and not is_library(current_import()[1]) and super().serves(root)

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in RENAMED_MODULES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return OldModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        whole = importlib.import_module(RENAMED_MODULES[module.__name__])
        vars(module).update(__provider__=self, __whole__=whole)

    def refusal(self, name: str) -> str:
        return f"Python 3's {RENAMED_MODULES[name.partition('.')[0]]} has nothing for {name}."


PROVIDER = Python2()
