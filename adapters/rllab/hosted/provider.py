"""Gives the names `rllab` and `sandbox` to the hosted copy."""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from ...legacy import settings
from ...legacy.lookup import real_spec
from ...legacy.patches import Patches
from ...legacy.program import Program
from ...legacy.provider import Provider
from ...legacy.rllab_choice import fix_choice, hosted_rllab
from . import personal_config


class HostedRllab(Provider):
    roots = ("rllab", "sandbox")
    extra = "rllab"

    def activate(self, patches: Patches) -> None:
        self._patches = patches
        if settings.current.rllab != "auto":
            self._add_root()

    def prepare(self, program: Program) -> None:
        self._add_root()

    def serves(self, root: str) -> bool:
        return hosted_rllab() is not None

    def owns(self, name: str) -> bool:
        return self.serves(name)

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        root = hosted_rllab()
        assert root is not None
        if name in self.roots:
            fix_choice()
            self._add_root()
            settings.announce("rllab", f"hosting the rllab in {root}.")
            return PathFinder.find_spec(name, [str(root)])
        spec = real_spec(name, path)
        if name == "rllab.config" and spec:
            personal_config.keep_from_writing(spec)
        if name == "rllab.config_personal" and spec is None:
            return personal_config.template_spec(name, root)
        return spec

    def _add_root(self) -> None:
        """rllab projects were run with their root on PYTHONPATH."""
        root = hosted_rllab()
        if root and str(root) not in sys.path:
            library = str(Path(os.__file__).parent)
            sys.path.insert(sys.path.index(library) if library in sys.path else 0, str(root))
            self._patches.undo.callback(_leave_path, str(root))


PROVIDER = HostedRllab()


def _leave_path(folder: str) -> None:
    if folder in sys.path:
        sys.path.remove(folder)
