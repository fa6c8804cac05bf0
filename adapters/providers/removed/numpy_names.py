"""Names that NumPy has removed."""

import math
import sys
import warnings
from typing import Any

from ...hook.patches import Patches

_KINDS = "buifcSUVOMm"


class _Cast:
    def __getitem__(self, dtype: Any) -> Any:
        import numpy as np

        return lambda value: np.array(value).astype(dtype)


def _removed_names(np: Any) -> dict[str, Any]:
    def asfarray(a: Any, dtype: Any = float) -> Any:
        return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else float)

    def find_common_type(array_types: Any, scalar_types: Any) -> Any:
        arrays, scalars = (np.result_type(*x) if x else None for x in (array_types, scalar_types))
        if arrays is None or scalars is None:
            return scalars if arrays is None else arrays
        is_higher_kind = _KINDS.index(scalars.kind) > _KINDS.index(arrays.kind)
        return np.result_type(arrays, scalars) if is_higher_kind else arrays

    def issubsctype(arg1: Any, arg2: Any) -> bool:
        return np.issubdtype(arg1.dtype if isinstance(arg1, np.ndarray) else arg1, arg2)

    spellings = {
        "bool": bool,
        "complex": complex,
        "float": float,
        "int long": int,
        "object": object,
        "str unicode": str,
        "bool8": np.bool_,
        "complex_ cfloat": np.complex128,
        "float_": np.float64,
        "int0": np.intp,
        "longfloat": np.longdouble,
        "longcomplex clongfloat": np.clongdouble,
        "singlecomplex": np.complex64,
        "object0": np.object_,
        "string_": np.bytes_,
        "uint0": np.uintp,
        "unicode_": np.str_,
        "Inf Infinity infty PINF": math.inf,
        "NINF": -math.inf,
        "NaN NAN": math.nan,
        "NZERO": -0.0,
        "PZERO": 0.0,
        "alen": lambda a: len(np.atleast_1d(a)),
        "alltrue": np.all,
        "asfarray": asfarray,
        "asscalar": lambda a: a.item(),
        "cast": _Cast(),
        "cumproduct": np.cumprod,
        "find_common_type": find_common_type,
        "in1d": lambda ar1, *args, **kwargs: np.isin(np.ravel(ar1), *args, **kwargs),
        "issubsctype": issubsctype,
        "issubclass_": lambda kind, kinds: isinstance(kind, type) and issubclass(kind, kinds),
        "mat": np.asmatrix,
        "math": math,
        "msort": lambda a: np.sort(a, axis=0),
        "product": np.prod,
        "rank": np.ndim,
        "round_": np.round,
        "row_stack": np.vstack,
        "sctypes": {
            "int": [np.int8, np.int16, np.int32, np.int64],
            "uint": [np.uint8, np.uint16, np.uint32, np.uint64],
            "float": [np.float16, np.float32, np.float64, np.longdouble],
            "complex": [np.complex64, np.complex128, np.clongdouble],
            "others": [bool, object, bytes, str, np.void],
        },
        "sometrue": np.any,
        "trapz": vars(np).get("trapezoid"),
        "typeDict": np.sctypeDict,
        "warnings": warnings,
    }
    names = {name: value for names, value in spellings.items() for name in names.split()}
    exceptions = vars(sys.modules.get("numpy.exceptions", math))
    moved = ("AxisError", "ComplexWarning", "RankWarning", "VisibleDeprecationWarning")
    return names | {name: exceptions[name] for name in moved if name in exceptions}


def restore_numpy(patches: Patches, np: Any) -> None:
    patches.add_missing(np, _removed_names(np))
    patches.add_missing(np.lib, {"pad": np.pad})
    if types := sys.modules.get("numpy._core.numerictypes"):
        patches.add_missing(types, {"find_common_type": np.find_common_type})
