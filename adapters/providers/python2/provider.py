"""Reads the project as Python 2 where its stack says so, and answers for the renamed modules."""

import ast
import importlib
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

from ...hook import settings
from ...hook.compiling import use_parser
from ...hook.old_module import OldModule
from ...hook.patches import Patches
from ...hook.provider import Provider
from ...hook.reading.python2 import RENAMED_MODULES
from ...hook.reading.source import OLD_PARSERS
from ...hook.real_modules import current_import, is_library
from .changes import CHANGES
from .keywords import parse_with_old_names
from .parsing import parse_project_file, parse_project_kernels, parse_python3


class Python2(Provider):
    roots = tuple(RENAMED_MODULES)
    changes = CHANGES
    is_listed = False
    _is_on = False

    def activate(self, patches: Patches) -> None:
        use_parser(parse_python3, patches)

    def follow_settings(self, patches: Patches) -> None:
        if settings.current.python2 and not self._is_on:
            from .library import restore_library

            patches.replace(self, "_is_on", True)
            restore_library(patches)
            use_parser(parse_project_file, patches, parse_project_kernels)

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


def _read_python2(source: bytes, path: str) -> ast.Module | None:
    from .syntax import parse_python2

    return parse_python2(source, path)


OLD_PARSERS.extend([parse_with_old_names, _read_python2])
