"""Decides whether TensorFlow acts as version 1, and serves the modules that it then needs."""

import functools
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
from ..names import NotProvided, lineage
from ..partial import PartialProvider
from ..patches import Patches
from ..program import Program, Source
from ..provider import missing_module
from ..rllab_choice import hosted_rllab
from .choice import Signs, signs_of
from .namespaces import raise_to_top_level, spec_of_public_module

_NOT_INSTALLED = 'TensorFlow is not installed. It comes with: pip install "gymport[tf1]"'
# oneDNN rounds otherwise than version 1 did. The log level hides remarks on the CPU and on CUDA.
_DEFAULT_VARIABLES = {"TF_ENABLE_ONEDNN_OPTS": "0", "TF_CPP_MIN_LOG_LEVEL": "2"}
# Packages that are gone from TensorFlow. Whatever we lack of them fails only when it is used.
_REMOVED = ("tensorflow.contrib", "tensorflow.estimator", "tensorflow.examples")


class TensorFlow1(PartialProvider):
    roots = ("tensorflow",)
    modules = Path(__file__).with_name("modules")
    extra = "tf1"
    refusals = {
        "tensorflow": "docs/tensorflow.md lists what gymport has of TensorFlow 1.",
        "tensorflow.estimator": "Estimators were removed from TensorFlow.",
        "tensorflow.examples": "The tutorials were removed from TensorFlow.",
    }

    def __init__(self) -> None:
        self._program: Program | None = None
        self._switched = False  # There is no way back, so this outlasts `restore_imports`.
        self._owes_seed = False

    def activate(self, patches: Patches) -> None:
        patches.undo.callback(setattr, self, "_program", None)

    def follow_settings(self, patches: Patches) -> None:
        if _is_version_2(getattr(sys.modules.get("tensorflow"), "__spec__", None)):
            self._decide()
            self._switch_if_chosen()

    def prepare(self, program: Program) -> None:
        self._program = program
        self._decide()

    def extras_for(self, name: str, program: Program) -> set[str] | None:
        signs = signs_of(program)
        if signs.needs_version_1 is False:
            return None
        if hosted_rllab() is None and signs.only_spells:
            return set()
        if signs.needs_version_1:
            return {"tf1"}
        return set() if program.uses("rllab", "sandbox") else None

    def flags_for(self, program: Program) -> dict[str, str]:
        signs = signs_of(program)
        if not (signs.of_version_1 and signs.of_version_2):
            return {}
        first, second = signs.of_version_1[0], signs.of_version_2[0]
        return {"--tf1": f"it uses {first}, but {second} keeps TensorFlow at version 2"}

    def serves(self, root: str) -> bool:
        """With no TensorFlow installed, it answers to say what to install."""
        chosen = settings.current
        if not is_installed(root):
            return bool(chosen.tf1 or hosted_rllab())
        return chosen.tf1 is not False and _is_version_2(real_spec(root))

    def owns(self, name: str) -> bool:
        if name != "tensorflow":
            return self._switched
        self._decide()
        return self.serves(name)

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        if name == "tensorflow":
            return self._real_spec() if is_installed(name) else self._spec_of_absent()
        file = self.file_of(name)
        # Outside the removed packages, an empty file only holds other files.
        if file and (file.stat().st_size or _was_removed(name)):
            return self.mirror_spec(name)
        return spec_of_public_module(name) or (
            self.empty_spec(name) if _was_removed(name) else None
        )

    def missing_name(self, name: str) -> Any:
        if _was_removed(name):
            return Placeholder(self.refusal(name))
        raise NotProvided(self.refusal(name) if self._switched else _NOT_INSTALLED)

    def _spec_of_absent(self) -> ModuleSpec | None:
        wanted, importer = current_import()
        # Today's libraries try TensorFlow to see whether it is there.
        if wanted is None or (is_library(importer) and not settings.current.tf1):
            return None
        file = Source(Path(importer), "")
        if wanted in file.imports and not Signs.of([file]).taken_from_tensorflow:
            return self.empty_spec(wanted)  # Such as rllab's `sim_policy.py`, which never uses it.
        raise missing_module(_NOT_INSTALLED, "tensorflow")

    def _real_spec(self) -> ModuleSpec:
        if settings.current.tf1 is None and _is_rllab_seeding():
            # Loading takes seconds, in each worker of a Theano program. rllab prints the error.
            self._owes_seed = True
            raise ImportError("TensorFlow is seeded once the program imports it.")
        spec: Any = real_spec("tensorflow")
        spec.loader.exec_module = functools.partial(self._load, spec.loader.exec_module)
        return spec

    def _decide(self) -> None:
        if settings.current.tf1 is None and _is_version_2(real_spec("tensorflow")):
            program = self._program = self._program or _running_program()
            if program is not None:
                _choose(signs_of(program))

    def _load(self, execute: Any, module: ModuleType) -> None:
        chosen = settings.current
        if chosen.tf1 is None:
            # The program showed nothing, but it may have found these files in another way.
            _choose(Signs.of(_running_files()))
        if chosen.tf1 is None and hosted_rllab() and "rllab" in sys.modules:
            chosen.tf1 = True
            settings.pass_on()
        if chosen.tf1:
            for variable, value in _DEFAULT_VARIABLES.items():
                os.environ.setdefault(variable, value)
            _execute_without_keras(execute, module)
            self._switch_if_chosen()
        else:
            execute(module)
        if self._owes_seed:
            module.compat.v1.set_random_seed(sys.modules["rllab.misc.ext"].get_seed())

    def _switch_if_chosen(self) -> None:
        if settings.current.tf1 and not self._switched:
            settings.announce("tf1", "TensorFlow acts as version 1.15.")
            self._switched = True
            raise_to_top_level(sys.modules["tensorflow"])
            from .switch import switch_to_version_1  # It is written in the names of version 1.

            switch_to_version_1()


PROVIDER = TensorFlow1()


def _choose(signs: Signs) -> None:
    chosen = settings.current
    chosen.tf1 = signs.needs_version_1
    if chosen.tf1 and hosted_rllab() is None and signs.only_spells:
        chosen.tf1, chosen.tf_spellings = False, True
    elif signs.of_version_1 and signs.of_version_2:
        settings.announce(
            "tf1",
            f"TensorFlow stays at version 2, since the program uses {signs.of_version_2[0]}. "
            f"It also uses {signs.of_version_1[0]}, for which it would need --tf1.",
        )
    settings.pass_on()


def _was_removed(name: str) -> bool:
    return any(package in _REMOVED for package in lineage(name))


def _is_version_2(spec: ModuleSpec | None) -> bool:
    """False for a real TensorFlow 1, and for a module of the user's that has this name."""
    return bool(spec and spec.origin and (Path(spec.origin).parent / "_api" / "v2").is_dir())


def _running_program() -> Program | None:
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    return Program(script, sys.path) if script else None


def _running_files() -> list[Source]:
    modules = (frame.f_globals for frame, _ in traceback.walk_stack(sys._getframe()))
    files = {names.get("__file__"): names.get("__name__", "") for names in modules}
    return [Source(Path(file), module) for file, module in files.items() if file]


def _is_rllab_seeding() -> bool:
    ext = sys.modules.get("rllab.misc.ext")
    return hasattr(ext, "get_seed") and current_import()[1] == getattr(ext, "__file__", None)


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
