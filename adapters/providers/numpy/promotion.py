"""How NumPy 1 chose the type of a result when scalars took part.

Among scalars alone, a Python number counted as an int64 or a float64. Beside an array, every scalar
counted as the smallest type that holds its value. NumPy 2 gives those results once the scalars have
the right types, so the operation itself stays in the project's line, with its warnings and errors.

NumPy is not loaded from here: a script may set thread limits before it imports it.
"""

import collections
import math
import operator
import sys
from typing import Any

_FOREIGN, _PYTHON, _SCALAR, _ARRAY = range(4)
_RANKS = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 2}

#: Types among which every operation is the same today. More are added as they are met.
PLAIN: set[type] = {bool, int, float}
#: Those of them that are single numbers.
NUMBERS: set[type] = {bool, int, float}
_PLAIN_BESIDE_A_LITERAL: set[type] = set()
_plain_pairs: dict[type, set[type]] = collections.defaultdict(set)
_shortcuts: dict[tuple[type, type], Any] = {}
_roles: dict[type, int] = {}


def _role(kind: type) -> int:
    if kind not in _roles:
        _roles[kind] = role = _find_role(kind)
        if role == _PYTHON or kind.__name__ == "float64":
            NUMBERS.add(kind)
        if (role == _FOREIGN and kind.__module__ != "numpy") or kind in NUMBERS:
            PLAIN.add(kind)
        if kind in PLAIN or kind.__name__ == "int64":
            _PLAIN_BESIDE_A_LITERAL.add(kind)
    return _roles[kind]


def _find_role(kind: type) -> int:
    if not any(base.__module__ == "numpy" for base in kind.__mro__):
        return _PYTHON if issubclass(kind, int | float | complex) else _FOREIGN
    np = sys.modules["numpy"]
    if np.__version__.startswith("1.") or kind is np.timedelta64:
        return _FOREIGN
    if issubclass(kind, np.ndarray):
        return _ARRAY
    return _SCALAR if issubclass(kind, np.number | np.bool_) else _FOREIGN


def pair(left: Any, right: Any) -> tuple[Any, Any]:
    """The operands for which an operator gives today what it gave for these."""
    if type(right) in _plain_pairs[type(left)]:
        return left, right
    shortcut = _shortcuts.get((type(left), type(right))) or _find_shortcut(type(left), type(right))
    return shortcut(left, right)


def _find_shortcut(left: type, right: type) -> Any:
    """`promoted`, or something faster that does the same for these two types."""
    roles = _role(left), _role(right)
    if _FOREIGN in roles or {left, right} <= PLAIN or roles == (_SCALAR, _SCALAR):
        _plain_pairs[left].add(right)
        return lambda x, y: (x, y)
    shortcut: Any = promoted
    if roles == (_ARRAY, _ARRAY):
        shortcut = _two_arrays
    elif _ARRAY in roles and sys.modules["numpy"].float64 in (left, right):
        shortcut = _array_and_double
    elif roles[0] == _ARRAY and right in (int, float):
        shortcut = _array_first
    elif roles[1] == _ARRAY and left in (int, float):
        shortcut = _array_last
    elif _SCALAR in roles and {left, right} & {int, float}:
        shortcut = _scalar_shortcut(left, right)
    _shortcuts[left, right] = shortcut
    return shortcut


def _two_arrays(left: Any, right: Any) -> Any:
    return (left, right) if left.ndim and right.ndim else promoted(left, right)


def _array_and_double(left: Any, right: Any) -> Any:
    is_same = left.dtype.char in "dl" and right.dtype.char in "dl"
    return (left, right) if is_same else promoted(left, right)


def _array_first(array: Any, number: Any) -> Any:
    code = array.dtype.char
    if code in "dl":
        is_same = type(number) is float or -(2**63) <= number < 2**63
    elif code == "f" and array.ndim:
        is_same = (
            not 3.4e38 <= abs(number) < math.inf
            if type(number) is float
            else -32768 <= number < 65536
        )
    else:
        is_same = code == "B" and array.ndim and (type(number) is float or 0 <= number < 256)
    return (array, number) if is_same else promoted(array, number)


def _array_last(number: Any, array: Any) -> Any:
    return _array_first(array, number)[::-1]


def _scalar_shortcut(left: type, right: type) -> Any:
    np = sys.modules["numpy"]
    widen = np.float64 if float in (left, right) else np.int64
    if np.int64 in (left, right):
        widen = operator.pos
    if left in (int, float):
        return lambda x, y: (widen(x), y) if -(2**63) <= x < 2**63 else promoted(x, y)
    return lambda x, y: (x, widen(y)) if -(2**63) <= y < 2**63 else promoted(x, y)


def signed_pair(left: Any, right: Any) -> tuple[Any, Any]:
    """`pair` for the operations that tried a signed type before the unsigned one of its size."""
    if type(right) in _plain_pairs[type(left)]:
        return left, right
    first, second = pair(left, right)
    if type(first) is type(second) or {_roles[type(left)], _roles[type(right)]} & {_FOREIGN}:
        return first, second
    return _signed(first, second), _signed(second, first)


def _signed(scalar: Any, array: Any) -> Any:
    if getattr(scalar, "ndim", 1) or not getattr(array, "ndim", 0):
        return scalar
    size = scalar.itemsize
    is_wider = size > array.itemsize and scalar.dtype.kind == array.dtype.kind == "u"
    return scalar.astype(f"i{size}") if is_wider and int(scalar) < 1 << 8 * size - 1 else scalar


def beside(value: Any, literal: float, pair: Any = pair) -> Any:
    """`pair` for an operand whose partner is a number in the source, which stays as it is."""
    if type(value) in _PLAIN_BESIDE_A_LITERAL:
        return value
    value, typed = pair(value, literal)
    if typed is literal:
        return value
    return value.astype(sys.modules["numpy"].promote_types(value.dtype, typed.dtype))


def base(value: Any, exponent: float) -> Any:
    """`beside` for `**`. Any array, even one without axes, kept its type under a few exponents."""
    if type(value) in _PLAIN_BESIDE_A_LITERAL:
        return value
    is_kept = _role(type(value)) == _ARRAY and exponent in (-1, 0, 0.5, 1, 2)
    if is_kept and (value.dtype.kind in "fc" or (exponent == 2 and type(exponent) is int)):
        return value
    return beside(value, exponent, signed_pair)


def widened(value: Any) -> Any:
    """An operand of a chain of comparisons, in which only single numbers can stand."""
    if type(value) in _PLAIN_BESIDE_A_LITERAL:
        return value
    is_short = _role(type(value)) == _SCALAR and value.dtype.char in "ef"
    return value.astype(float) if is_short else value


def promoted(*operands: Any) -> tuple[Any, ...]:
    """`pair` for any number of operands."""
    roles = [_role(type(x)) for x in operands]
    if _FOREIGN in roles or max(roles) == _PYTHON:
        return operands
    np = sys.modules["numpy"]
    arrays = [x.dtype for x in operands if getattr(x, "ndim", 0)]
    scalars = [np.asarray(x) for x in operands if not getattr(x, "ndim", 0)]
    own = [x.dtype for x, role in zip(operands, roles, strict=True) if role != _PYTHON]
    if not scalars or any(dtype.kind not in _RANKS for dtype in own):
        return operands
    if not arrays:
        if any(x.dtype == object for x in scalars):  # A Python integer beyond 64 bits.
            return tuple(x.item() for x in scalars)
        typed = zip(operands, scalars, roles, strict=True)
        return tuple(array[()] if role == _PYTHON else x for x, array, role in typed)
    dtype = _result_type(np, arrays, scalars)
    return tuple(x if getattr(x, "ndim", 0) else _cast(np, x, dtype, arrays) for x in operands)


def _result_type(np: Any, arrays: list[Any], scalars: list[Any]) -> Any:
    if max(_RANKS.get(x.dtype.kind, 3) for x in scalars) > max(_RANKS[x.kind] for x in arrays):
        return np.result_type(*arrays, *(x.dtype for x in scalars))
    smallest = [np.min_scalar_type(x) for x in scalars]
    if any(dtype.kind == "i" for dtype in arrays + smallest):
        for i, (x, dtype) in enumerate(zip(scalars, smallest, strict=True)):
            if dtype.kind == "u" and int(x) < 1 << 8 * dtype.itemsize - 1:
                smallest[i] = np.dtype(f"i{dtype.itemsize}")
    return np.result_type(*arrays, *smallest)


def _cast(np: Any, scalar: Any, dtype: Any, arrays: list[Any]) -> Any:
    """A Python number stays one where that will do, since `**` has fast paths for those."""
    number = scalar.item() if isinstance(scalar, np.generic | np.ndarray) else scalar
    if type(number) in (int, float) and np.result_type(*arrays, number) == dtype:
        return number
    return np.array(number, dtype) if dtype.kind == "O" else dtype.type(scalar)
