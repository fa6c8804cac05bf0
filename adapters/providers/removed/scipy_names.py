"""Names and arguments that SciPy has removed."""

import functools
import importlib
import inspect
from typing import Any

from ...hook.patches import Patches

_IMAGES = f"{__package__}.scipy_images"
_WINDOWS = ("blackman", "boxcar", "gaussian", "hamming", "hann", "kaiser", "triang", "tukey")
# For each module, its old names and where they are now.
_MOVED = {
    "scipy.integrate": {
        "cumtrapz": "scipy.integrate.cumulative_trapezoid",
        "simps": "scipy.integrate.simpson",
        "trapz": "scipy.integrate.trapezoid",
    },
    "scipy.misc": {
        **{name: f"scipy.special.{name}" for name in ("comb", "factorial", "logsumexp")},
        **{x: f"{_IMAGES}.{x}" for x in ("bytescale", "imread", "imresize", "imsave", "toimage")},
    },
    "scipy.signal": {name: f"scipy.signal.windows.{name}" for name in _WINDOWS},
}


def restore_scipy(patches: Patches) -> None:
    for module in _MOVED:
        patches.after_import(module, functools.partial(_add_moved, patches))
    patches.after_import("scipy.linalg", functools.partial(_add_pinv2, patches))
    patches.after_import("scipy", functools.partial(_add_numpy_names, patches))
    patches.after_import("scipy.optimize", functools.partial(_accept_printing_options, patches))


def _add_moved(patches: Patches, module: Any) -> None:
    homes = {old: new.rpartition(".") for old, new in _MOVED[module.__name__].items()}
    found = {old: getattr(importlib.import_module(x[0]), x[2]) for old, x in homes.items()}
    patches.add_missing(module, found)


def _add_pinv2(patches: Patches, linalg: Any) -> None:
    def pinv2(a: Any, cond: Any = None, rcond: Any = None, **options: Any) -> Any:
        return linalg.pinv(a, **{"rtol": cond if rcond is None else rcond} | options)

    patches.add_missing(linalg, {"pinv2": pinv2})


def _add_numpy_names(patches: Patches, scipy: Any) -> None:
    """`scipy` offered all of NumPy, and other modules of its own loaded `scipy.misc`."""
    import numpy as np

    own_names = vars(scipy).get("__getattr__")

    def find(name: str) -> Any:
        if name == "misc":
            return importlib.import_module("scipy.misc")
        if name in getattr(scipy, "submodules", ()) or name.startswith("_"):
            return own_names(name)
        if name in np.emath.__all__:  # They give complex numbers where NumPy's own give NaN.
            return getattr(np.emath, name)
        if name in ("rand", "randn"):
            return getattr(np.random, name)
        return getattr(np, name) if name == "random" or name in vars(np) else own_names(name)

    if own_names is not None:
        patches.replace(scipy, "__getattr__", find)


def _accept_printing_options(patches: Patches, optimize: Any) -> None:
    minimise = optimize.fmin_l_bfgs_b
    if "disp" in inspect.signature(minimise).parameters:
        return

    def fmin_l_bfgs_b(*args: Any, disp: Any = None, iprint: Any = None, **kwargs: Any) -> Any:
        return minimise(*args, **kwargs)

    # rllab's REPS keeps it as an argument, which is pickled by its name.
    fmin_l_bfgs_b.__module__, fmin_l_bfgs_b.__qualname__ = optimize.__name__, minimise.__name__
    patches.replace(optimize, minimise.__name__, fmin_l_bfgs_b)
