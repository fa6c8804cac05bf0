"""Gives `keras` and `tf.keras` the Keras of the program's time, or says how to install it."""

import functools
import importlib
import json
import os
import shlex
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from gymport.common.errors import MissingDependency

from ...hook import settings, stack
from ...hook.old_module import lineage
from ...hook.patches import Patches
from ...hook.provider import Provider
from ...hook.reading.program import Program
from ...hook.real_modules import current_import, is_installed, real_spec
from . import standalone
from .aliases import alias_spec
from .changes import CHANGES, INSIDE_TENSORFLOW
from .packages import is_standalone, needs_tf_keras

_LEGACY_SWITCH = "TF_USE_LEGACY_KERAS"
_PRIVATE_KERAS = "tensorflow.python.keras"


class Keras(Provider):
    roots = ("keras", "tensorflow")
    changes = CHANGES
    is_listed = False
    _hides_private_keras = False

    def follow_settings(self, patches: Patches) -> None:
        if _takes_tf_keras() and _LEGACY_SWITCH not in os.environ:
            os.environ[_LEGACY_SWITCH] = "1"
            patches.undo.callback(os.environ.pop, _LEGACY_SWITCH, None)

    def activate(self, patches: Patches) -> None:
        patches.after_import("keras", functools.partial(_adapt_standalone, patches))
        patches.after_import("tf_keras", functools.partial(_adapt_tf_keras, patches))
        patches.after_import("tensorflow", functools.partial(self._adapt_tensorflow, patches))

    def _adapt_tensorflow(self, patches: Patches, tensorflow: Any) -> None:
        if not _takes_tf_keras():
            return
        if not is_installed("tf_keras"):
            # `tf.keras` loads when it is first used, and TensorFlow's own advice would be wrong.
            loader = sys.modules["tensorflow.python.util.lazy_loader"].KerasLazyLoader
            patches.replace(loader, "_initialize", lambda loader: _refuse_tf_keras())
        # Keras 2.3 stands on the private copy. TensorFlow itself has taken what it needs of it.
        if INSIDE_TENSORFLOW.applies and not is_standalone(stack.current()):
            patches.replace(self, "_hides_private_keras", True)
            private = [x for x in sys.modules if _PRIVATE_KERAS in lineage(x)]
            patches.undo.callback(sys.modules.update, {x: sys.modules.pop(x) for x in private})
            vars(sys.modules["tensorflow.python"]).pop("keras", None)

    def extras_for(self, name: str, program: Program, old: stack.Stack) -> set[str] | None:
        if name.partition(".")[0] != "keras" or not old.before("keras", "3"):
            return None
        return {"rllab" if _is_on_theano(old) else "tf1"}

    def serves(self, root: str) -> bool:
        """A Keras 2 that came with its own TensorFlow, and the project's own, stay as they are."""
        old = stack.current()
        if root != "keras" or not old.before("keras", "3"):
            return False
        return is_standalone(old) or _takes_tf_keras()

    def owns(self, name: str) -> bool:
        if name.startswith("keras."):
            return "__aliased__" in vars(sys.modules["keras"])
        if _PRIVATE_KERAS in lineage(name):
            return self._hides_private_keras
        if name == "tensorflow.keras":
            return _takes_tf_keras() and not is_installed("tf_keras")
        return name == "keras" and self.serves(name)

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        old, is_imported = stack.current(), current_import()[0] is not None
        if name == "keras" and is_standalone(old):
            return _standalone_spec(old) if is_imported else real_spec(name)
        if is_installed("tf_keras"):
            return alias_spec(name)
        return _refuse_tf_keras() if is_imported else None


PROVIDER = Keras()


def _release_beside(spec: ModuleSpec | None, package: str) -> str | None:
    """The release of the package to which a top-level module belongs, if pip installed that."""
    from importlib.metadata import distributions

    folders = [str(Path(spec.origin).parents[1])] if spec and spec.origin else []
    return next((found.version for found in distributions(name=package, path=folders)), None)


def _takes_tf_keras() -> bool:
    """A real TensorFlow up to 2.15 brings a Keras 2 of its own, and lacks the switch."""
    if not needs_tf_keras(stack.current()):
        return False
    spec = real_spec("tensorflow")
    return not (spec and spec.origin) or _LEGACY_SWITCH in Path(spec.origin).read_text()


def _standalone_spec(old: stack.Stack) -> ModuleSpec | None:
    spec, wanted = real_spec("keras"), old.parts["keras"]
    found = _release_beside(spec, "keras")
    is_projects_own = found is None and is_installed("keras")
    if found != wanted.release and not is_projects_own:
        if found is None or wanted.is_pinned or stack.release_key(found) >= (2, 4):
            _refuse(f"Keras {wanted.release}", found)
        settings.announce("keras", f"Keras {found} is installed, and stands for {wanted.release}.")
    if os.environ.setdefault("KERAS_BACKEND", _backend(old)) == "tensorflow":
        standalone.prepare_tensorflow(importlib.import_module("tensorflow"))
    return spec


def _is_on_theano(old: stack.Stack) -> bool:
    return old.parts["theano"].is_used and "tensorflow" not in old.parts


def _backend(old: stack.Stack) -> str:
    """The user's file may be meant for Keras 3, whose other back ends the old one lacks."""
    file = Path(os.environ.get("KERAS_HOME", "~/.keras"), "keras.json").expanduser()
    try:
        chosen = json.loads(file.read_bytes()).get("backend")
    except (OSError, ValueError):
        chosen = None  # Keras does without the file too.
    return "theano" if chosen == "theano" or _is_on_theano(old) else "tensorflow"


def _refuse(wanted: str, found: str | None = None) -> NoReturn:
    project = shlex.quote(settings.current.script_folder or "PROJECT")
    instead = f"not {found}" if found else "which is not installed"
    advice = f"Run: gymport doctor {project} --install"
    raise MissingDependency(f"The program is for {wanted}, {instead}. {advice}", name="keras")


def _refuse_tf_keras() -> NoReturn:
    _refuse(f"the Keras 2 of TensorFlow {stack.current().release('tensorflow')}")


def _adapt_standalone(patches: Patches, keras: ModuleType) -> None:
    if is_standalone(stack.current()):
        standalone.adapt(patches, keras)


def _adapt_tf_keras(patches: Patches, tf_keras: ModuleType) -> None:
    if needs_tf_keras(stack.current()):
        from .bundled import adapt

        adapt(patches)
