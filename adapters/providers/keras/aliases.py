"""`keras` from 2.4 on and `tensorflow.python.keras` up to 2.5, which were both `tf.keras`.

Their modules had the private names beside the public ones, which tf-keras keeps apart in `src`.
"""

import importlib
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Where the modules went that tf-keras has renamed. Those of `layers` all stand for `layers`.
_MOVED = {
    ".engine.network": ".engine.functional",
    ".optimizer_v2": ".optimizers.legacy",
    ".optimizers.adam_v2": ".optimizers.legacy.adam",
    ".optimizers.gradient_descent_v2": ".optimizers.legacy.gradient_descent",
    ".optimizers.rmsprop_v2": ".optimizers.legacy.rmsprop",
    ".utils.generic_utils": ".saving.legacy.serialization",
}
_LAYER_MODULES = """
    advanced_activations convolutional core embeddings merge noise normalization normalization_v2
    pooling recurrent recurrent_v2 wrappers
"""


def _places(below: str) -> list[ModuleType]:
    moved = [new + below[len(old) :] for old, new in _MOVED.items() if below.startswith(old)]
    if below.removeprefix(".layers.") in _LAYER_MODULES.split():
        moved.append(".layers")
    found = []
    for name in (f"tf_keras{part}{x}" for x in (below, *moved) for part in ("", ".src")):
        try:
            found.append(importlib.import_module(name))
        except ModuleNotFoundError as error:
            if not (error.name or "").startswith("tf_keras."):
                raise
    return found


class _Alias(ModuleType):
    def __getattr__(self, name: str) -> Any:
        places = vars(self)["__aliased__"]
        if name == "__all__":
            return [x for place in places for x in dir(place) if not x.startswith("_")]
        holder = next((place for place in places if hasattr(place, name)), None)
        is_module = holder is None or isinstance(getattr(holder, name), ModuleType)
        if is_module and not name.startswith("_") and alias_spec(f"{self.__name__}.{name}"):
            return importlib.import_module(f"{self.__name__}.{name}")
        return getattr(holder or places[0], name)


class _Loader:
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = _Alias(spec.name)
        vars(module)["__aliased__"] = spec.loader_state
        return module

    def exec_module(self, module: ModuleType) -> None:
        pass


def alias_spec(name: str) -> ModuleSpec | None:
    places = _places(name.partition("keras")[2])
    loader: Any = _Loader()
    return ModuleSpec(name, loader, loader_state=places, is_package=True) if places else None
