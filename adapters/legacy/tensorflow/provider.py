"""Decides whether TensorFlow acts as version 1, and serves the modules that it then needs."""

import functools
import importlib.abc
import os
import sys
import traceback
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from ...common.placeholders import Placeholder
from .. import settings
from ..lookup import current_import, is_installed, is_library, real_spec
from ..names import NotProvided, OldModule, lineage
from ..patches import Patches
from ..program import Program, Source
from ..provider import Provider, missing_module
from ..rllab_choice import builtin_serves, hosted_rllab
from .choice import signs
from .namespaces import raise_to_top_level, spec_of_public_module

INSTALL_COMMAND = 'pip install "gymport[tf1]"'

# oneDNN rounds otherwise than version 1 did. The log level hides remarks on the CPU and on CUDA.
_DEFAULT_VARIABLES = {"TF_ENABLE_ONEDNN_OPTS": "0", "TF_CPP_MIN_LOG_LEVEL": "2"}
# Packages that are gone from TensorFlow. Whatever we lack of them fails only when it is used.
_REMOVED = ("tensorflow.contrib", "tensorflow.estimator", "tensorflow.examples")


class TensorFlow1(Provider):
    roots = ("tensorflow",)
    modules = Path(__file__).with_name("modules")
    extra = "tf1"
    refusals = {
        "tensorflow": "Its page on TensorFlow 1 lists the names that it has.",
        "tensorflow.estimator": "Estimators were removed from TensorFlow.",
        "tensorflow.examples": "The tutorials were removed from TensorFlow. Copy that file.",
    }

    def __init__(self) -> None:
        self._program: Program | None = None
        self._switched = False

    def activate(self, patches: Patches) -> None:
        patches.undo.callback(setattr, self, "_program", None)
        if (loaded := sys.modules.get("tensorflow")) and _is_version_2(loaded.__spec__):
            self._decide()
            self._adapt()

    def prepare(self, program: Program) -> None:
        self._program = program
        self._decide()

    def serves(self, root: str) -> bool:
        """With no TensorFlow installed, it answers only to say what to install."""
        if settings.current.tf1 is False:
            return False
        if is_installed(root):
            return _is_version_2(real_spec(root))
        return bool(settings.current.tf1) or not builtin_serves()

    def owns(self, name: str) -> bool:
        return self.serves(name) if name == "tensorflow" else self._switched

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        if name == "tensorflow":
            spec: Any = real_spec(name)
            if not _is_version_2(spec):
                return self._ask_for_extra()
            spec.loader.exec_module = functools.partial(self._load, spec.loader.exec_module)
            return spec
        file = self.file_of(name)  # An empty one outside `contrib` only holds other files.
        spec = (
            self.mirror_spec(name) if file and (file.stat().st_size or _was_removed(name)) else None
        )
        spec = spec or spec_of_public_module(name)
        if spec is None and _was_removed(name):
            return ModuleSpec(name, _EmptyModuleLoader(self), is_package=True)
        return spec

    def missing_name(self, name: str) -> Any:
        if not _was_removed(name):
            raise NotProvided(self.refusal(name))
        return Placeholder(self.refusal(name))

    def _ask_for_extra(self) -> None:
        wanted, importer = current_import()
        # Today's libraries try TensorFlow to see whether it is there.
        if wanted and (settings.current.tf1 or (hosted_rllab() and not is_library(importer))):
            raise missing_module(f"TensorFlow is not installed: {INSTALL_COMMAND}", "tensorflow")

    def _decide(self, importing: Sequence[Source] = ()) -> None:
        """Choose from the program, or else from the files that are importing TensorFlow now."""
        chosen = settings.current
        if chosen.tf1 is not None or not is_installed("tensorflow"):
            return
        program = self._program or _running_program()
        first, second = signs(program.sources if program else ())
        if not first and not second:
            first, second = signs(importing)
        if first and second:
            settings.announce(
                "tf1",
                f"TensorFlow stays at version 2, since the program uses {second[0]}. It also uses "
                f"{first[0]}, which needs version 1. If that matters more, pass --tf1.",
            )
        if first or second:
            chosen.tf1 = not second
        elif importing and hosted_rllab() and "rllab" in sys.modules:
            chosen.tf1 = True
        settings.pass_on()

    def _load(self, execute: Any, module: ModuleType) -> None:
        self._decide(_importing_files())
        if not settings.current.tf1:
            execute(module)
        else:
            for variable, value in _DEFAULT_VARIABLES.items():
                os.environ.setdefault(variable, value)
            _execute_without_keras(execute, module)
        self._adapt()

    def _adapt(self) -> None:
        if settings.current.tf1 and not self._switched:
            settings.announce("tf1", "TensorFlow acts as version 1.15.")
            self._switched = True
            raise_to_top_level(sys.modules["tensorflow"])
            from .switch import switch_to_version_1  # It is written in the names of version 1.

            switch_to_version_1()


PROVIDER = TensorFlow1()


class _EmptyModuleLoader(importlib.abc.Loader):
    def __init__(self, provider: Provider) -> None:
        self._provider = provider

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__provider__"] = self._provider
        module.__class__ = OldModule


def _was_removed(name: str) -> bool:
    return any(package in _REMOVED for package in lineage(name))


def _is_version_2(spec: ModuleSpec | None) -> bool:
    """False for a real TensorFlow 1, and for a module of the user's that has this name."""
    return bool(
        spec and spec.origin and Path(spec.origin).with_name("_api").joinpath("v2").is_dir()
    )


def _running_program() -> Program | None:
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    return Program(script, sys.path) if script else None


def _importing_files() -> list[Source]:
    frames = (frame.f_globals for frame, _ in traceback.walk_stack(sys._getframe()))
    files = {
        names["__file__"]: names.get("__name__", "") for names in frames if names.get("__file__")
    }
    return [Source(Path(file), module) for file, module in files.items()]


def _execute_without_keras(execute: Any, module: ModuleType) -> None:
    """Keras 3 builds no version 1 graphs, and loading it takes a third of the import."""
    hide = "keras" not in sys.modules
    if hide:
        sys.modules["keras"] = None  # type: ignore[assignment]
    try:
        execute(module)
    finally:
        if hide:
            del sys.modules["keras"]
