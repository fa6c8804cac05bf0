"""Puts the names of `compat.v1` where version 1 had them, and exchanges functions among them."""

import inspect
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import FunctionType, ModuleType
from typing import Any

# The API, and a module through which TensorFlow's layers call it.
_LISTS = ("tensorflow._api.v2.compat.v1", "tensorflow.python.ops.standard_ops")


def raise_to_top_level(tensorflow: Any) -> None:
    v1 = tensorflow.compat.v1
    public = {name: value for name, value in vars(v1).items() if not name.startswith("_")}
    vars(tensorflow).pop("optimizers", None)  # It would load Keras 3.
    vars(tensorflow).update(public, __all__=list(public))
    tensorflow.compat.v1 = v1  # `compat.v1.compat` has a copy of its own.
    for name in list(sys.modules):
        root, _, below = name.partition(".")
        if root == "tensorflow" and below.partition(".")[0] in public:
            del sys.modules[name]  # It was imported as version 2.


def spec_of_public_module(name: str) -> ModuleSpec | None:
    """Makes `import tensorflow.train` give `tf.train`, and not a new module of version 2."""
    parent, _, last = name.rpartition(".")
    names = vars(sys.modules[parent])
    module = (vars(names["__whole__"]) if "__whole__" in names else names).get(last)
    if isinstance(module, ModuleType) and module.__name__ != name:
        return ModuleSpec(name, _SameModuleLoader(module))  # type: ignore[arg-type]
    return None


class _SameModuleLoader:
    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = self._module


class PublicFunctions:
    """Knows each place where TensorFlow's API lists a function."""

    def __init__(self, tensorflow: ModuleType) -> None:
        parts = [m for name, m in list(sys.modules.items()) if name.startswith(_LISTS)]
        self._places: dict[Any, list[tuple[ModuleType, str]]] = {}
        for module in (tensorflow, *parts):
            if not module.__name__.endswith("raw_ops"):
                for name, value in vars(module).items():
                    if isinstance(value, FunctionType):
                        self._places.setdefault(value, []).append((module, name))

    def make_picklable(self) -> None:
        """pickle stores a function by its home, where many now differ from the API's by a wrapper.

        Listing the one from the home keeps the names in snapshots what they were under version 1.
        """
        for function in list(self._places):
            at_home = getattr(sys.modules.get(function.__module__), function.__name__, function)
            if at_home is not function and inspect.unwrap(at_home) is inspect.unwrap(function):
                self._list_instead(function, at_home)

    def wrap(self, function: Any, wrapper: Callable[[Any], Any]) -> None:
        """Exchange a function for `wrapper(function)`, for users and for TensorFlow's own calls."""
        home = sys.modules[function.__module__]
        wrapped = wrapper(function)
        setattr(home, function.__name__, wrapped)
        self._list_instead(function, wrapped)

    def _list_instead(self, function: Any, other: Any) -> None:
        places = self._places.pop(function, [])
        for module, name in places:
            setattr(module, name, other)
        self._places.setdefault(other, []).extend(places)
