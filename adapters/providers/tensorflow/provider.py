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

from gymport.common.errors import MissingDependency, install_command
from gymport.common.placeholders import Placeholder

from ...hook import activation, settings
from ...hook.old_module import NotProvided, lineage
from ...hook.partial_provider import PartialProvider
from ...hook.patches import Patches
from ...hook.reading.program import Program
from ...hook.reading.source import Source
from ...hook.real_modules import current_import, is_installed, is_library, owner_of, real_spec
from ...hook.rllab_choice import hosted_rllab
from ...hook.stack import Stack
from .changes import CHANGES
from .choice import only_spells, sign_of_version_1, taken_from_tensorflow
from .namespaces import raise_to_top_level, spec_of_public_module

_NOT_INSTALLED = f"TensorFlow is not installed. It comes with: {install_command('tf1')}"
# oneDNN rounds otherwise than version 1 did. The log level hides remarks on the CPU and on CUDA.
_DEFAULT_VARIABLES = {"TF_ENABLE_ONEDNN_OPTS": "0", "TF_CPP_MIN_LOG_LEVEL": "2"}
# Packages that are gone from TensorFlow. Whatever we lack of them fails only when it is used.
_REMOVED = ("tensorflow.contrib", "tensorflow.estimator", "tensorflow.examples")


class TensorFlow1(PartialProvider):
    roots = ("tensorflow",)
    changes = CHANGES
    modules = Path(__file__).with_name("modules")
    extra = "tf1"
    refusals = {
        "tensorflow": "docs/tensorflow.md lists what gymport has of TensorFlow 1.",
        "tensorflow.estimator": "Estimators were removed from TensorFlow.",
        "tensorflow.examples": "The tutorials were removed from TensorFlow.",
    }

    def __init__(self) -> None:
        self._switched = False  # There is no way back, so this outlasts `restore_imports`.
        self._owes_seed = False

    def follow_settings(self, patches: Patches) -> None:
        # While it loads, it has no `compat` yet, and `_load` makes the switch.
        module = sys.modules.get("tensorflow")
        if _is_version_2(getattr(module, "__spec__", None)) and "compat" in vars(module):
            self._switch_if_chosen()

    def prepare(self, program: Program) -> None:
        is_open = settings.current.tf1 and "tensorflow" not in settings.current.pins
        if is_open and hosted_rllab() is None and only_spells(program):
            settings.decide(tf_spellings=True)

    def extras_for(self, name: str, program: Program, old: Stack) -> set[str] | None:
        if not old.before("tensorflow", "2"):
            return None
        return set() if hosted_rllab() is None and only_spells(program) else {"tf1"}

    def serves(self, root: str) -> bool:
        """With no TensorFlow installed, it answers to say what to install."""
        chosen = settings.current
        if not is_installed(root):
            return bool(_is_asked_for() or hosted_rllab())
        return chosen.tf1 is not False and _is_version_2(real_spec(root))

    def owns(self, name: str) -> bool:
        if name != "tensorflow":
            return self._switched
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
        if wanted is None or (is_library(importer) and not _is_asked_for()):
            return None
        file = Source(Path(importer), "")
        if wanted in file.imports and not taken_from_tensorflow([file]):
            return self.empty_spec(wanted)  # Such as rllab's `sim_policy.py`, which never uses it.
        raise MissingDependency(_NOT_INSTALLED, name="tensorflow")

    def _real_spec(self) -> ModuleSpec:
        if settings.current.tf1 is None and _is_rllab_seeding():
            # Loading takes seconds, in each worker of a Theano program. rllab prints the error.
            self._owes_seed = True
            raise ImportError("TensorFlow is seeded once the program imports it.")
        spec: Any = real_spec("tensorflow")
        spec.loader.exec_module = functools.partial(self._load, spec.loader.exec_module)
        return spec

    def _load(self, execute: Any, module: ModuleType) -> None:
        if settings.current.tf1 is None and (evidence := _late_evidence()):
            settings.decide(f"TensorFlow acts as version 1, since {evidence}.")
            activation.assume("tensorflow", "1.15.5", evidence)
        if settings.current.tf1:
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
            self._switched = True
            raise_to_top_level(sys.modules["tensorflow"])
            from .switch import switch_to_version_1  # It is written in the names of version 1.

            switch_to_version_1()


PROVIDER = TensorFlow1()


def _is_asked_for() -> bool:
    return bool(settings.current.tf1) and "tensorflow" in settings.current.pins


def _late_evidence() -> str | None:
    """The program showed nothing, but it may have found the running files in another way."""
    files = _running_files()
    if evidence := sign_of_version_1(Program("", sys.path), files):
        return evidence
    return "a hosted rllab imports it" if hosted_rllab() and "rllab" in sys.modules else None


def _was_removed(name: str) -> bool:
    return any(package in _REMOVED for package in lineage(name))


def _is_version_2(spec: ModuleSpec | None) -> bool:
    """False for a real TensorFlow 1, and for a module of the user's that has this name."""
    return bool(spec and spec.origin and (Path(spec.origin).parent / "_api" / "v2").is_dir())


def _running_files() -> list[Source]:
    modules = (frame.f_globals for frame, _ in traceback.walk_stack(sys._getframe()))
    files = {names.get("__file__"): names.get("__name__", "") for names in modules}
    return [
        Source(Path(file), module)
        for file, module in files.items()
        if file and owner_of(file) != "gymport"
    ]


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
