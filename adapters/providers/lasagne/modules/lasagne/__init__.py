import importlib
import sys
from types import ModuleType

_RELEASED = (
    "random",
    "utils",
    "nonlinearities",
    "init",
    "layers",
    "objectives",
    "regularization",
    "updates",
)
# Each of these in `fork/` adds the names in its `__all__` to the module that it is named after.
_AMENDED = (
    "utils",
    "nonlinearities",
    "objectives",
    "updates",
    "layers.base",
    "layers.conv",
    "layers.merge",
    "layers.pool",
    "layers.recurrent",
    "layers.shape",
    "layers.special",
    "layers.normalization",
)


def _amend(name: str) -> None:
    news = importlib.import_module(f"lasagne.fork.{name}")
    home = importlib.import_module(f"lasagne.{name}")
    if name.startswith("layers."):
        # The release's classes call `super(Name, self)`, so their own globals have to stay.
        released, home = home, ModuleType(home.__name__)
        vars(home).update(vars(released))
        sys.modules[home.__name__] = home
        setattr(sys.modules["lasagne.layers"], name.partition(".")[2], home)
    for item in news.__all__:
        value = getattr(news, item)
        if value.__module__ == news.__name__:
            value.__module__ = home.__name__  # That is where pickles look for it.
        setattr(home, item, value)
        if name.startswith("layers."):
            setattr(sys.modules["lasagne.layers"], item, value)
    if "__all__" in vars(home):
        vars(home)["__all__"] = sorted({*home.__all__, *news.__all__})


for _name in _RELEASED:
    importlib.import_module(f"lasagne.{_name}")
for _name in _AMENDED:
    _amend(_name)

__version__ = "0.2.dev1"
