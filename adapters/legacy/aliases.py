"""Names that Python and NumPy have removed, and that old scripts still use."""

import _ast
import ast
import collections
import collections.abc
import inspect
import math
import time
from types import ModuleType
from typing import Any, NamedTuple

from .patches import Patches

Aliases = dict[str, Any]


class ArgSpec(NamedTuple):
    args: list[str]
    varargs: str | None
    keywords: str | None
    defaults: tuple[Any, ...] | None


def getargspec(function: Any) -> ArgSpec:
    return ArgSpec(*inspect.getfullargspec(function)[:4])


def standard_library_aliases() -> dict[ModuleType, Aliases]:
    abstract = set(collections.abc.__all__) - {"ByteString"}  # Reading that one warns.
    return {
        _ast: {"Num": ast.Constant},
        collections: {name: getattr(collections.abc, name) for name in abstract},
        inspect: {"getargspec": getargspec},
        time: {"clock": time.process_time},
    }


def numpy_aliases(np: Any) -> Aliases:
    class Cast:
        def __getitem__(self, dtype: Any) -> Any:
            return lambda value: np.array(value).astype(dtype)

    def asfarray(a: Any, dtype: Any = float) -> Any:
        return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else float)

    def find_common_type(array_types: Any, scalar_types: Any) -> Any:
        arrays, scalars = (np.result_type(*x) if x else None for x in (array_types, scalar_types))
        if arrays is None or scalars is None:
            return scalars if arrays is None else arrays
        is_higher_kind = "buifcSUVOMm".index(scalars.kind) > "buifcSUVOMm".index(arrays.kind)
        return np.result_type(arrays, scalars) if is_higher_kind else arrays

    spellings = {
        "find_common_type": find_common_type,
        "bool": bool,
        "complex": complex,
        "float": float,
        "int long": int,
        "object": object,
        "str unicode": str,
        "bool8": np.bool_,
        "complex_": np.complex128,
        "float_": np.float64,
        "string_": np.bytes_,
        "unicode_": np.str_,
        "Inf Infinity infty PINF": math.inf,
        "NINF": -math.inf,
        "NaN NAN": math.nan,
        "alltrue": np.all,
        "asfarray": asfarray,
        "asscalar": lambda a: a.item(),
        "cast": Cast(),
        "cumproduct": np.cumprod,
        "in1d": lambda ar1, *args, **kwargs: np.isin(np.ravel(ar1), *args, **kwargs),
        "mat": np.asmatrix,
        "math": math,
        "product": np.prod,
        "round_": np.round,
        "row_stack": np.vstack,
        "sometrue": np.any,
        "trapz": vars(np).get("trapezoid"),
    }
    return {name: value for names, value in spellings.items() for name in names.split()}


def _common_type(*types: Any) -> Any:
    import numpy as np

    return vars(np)["find_common_type"](*types)


def restore_aliases(patches: Patches) -> None:
    for module, aliases in standard_library_aliases().items():
        patches.add_missing(module, aliases)
    patches.after_import("numpy", lambda np: patches.add_missing(np, numpy_aliases(np)))
    patches.after_import(
        "numpy._core.numerictypes",
        lambda types: patches.add_missing(types, {"find_common_type": _common_type}),
    )
    patches.after_import(
        "joblib.pool",
        lambda pool: patches.add_missing(pool, {"MemmapingPool": pool.MemmappingPool}),
    )
