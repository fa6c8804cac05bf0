"""Names that pandas has removed."""

import numbers
from functools import partial
from typing import Any

from ...hook.patches import Patches

_ROLLING = "max mean median min std sum var"


class _LabelsOrPositions:
    """`.ix`, where a whole number is a position unless the labels are numbers too."""

    def __init__(self, table: Any) -> None:
        self.obj = table

    def _labels(self, key: Any) -> Any:
        keys = key if isinstance(key, tuple) else (key,)
        labels = tuple(map(_as_labels, keys, self.obj.axes))
        return labels if isinstance(key, tuple) else labels[0]

    def __getitem__(self, key: Any) -> Any:
        return self.obj.loc[self._labels(key)]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.obj.loc[self._labels(key)] = value


def _as_labels(key: Any, axis: Any) -> Any:
    if isinstance(key, slice):
        parts = [end for end in (key.start, key.stop) if end is not None]
    else:
        parts = key if isinstance(key, list) else [key]
    is_whole = all(isinstance(x, numbers.Integral) and not isinstance(x, bool) for x in parts)
    has_numbers = axis.inferred_type in ("integer", "mixed-integer", "floating")
    return axis[key] if parts and is_whole and not has_numbers else key


def _set_value(table: Any, *place_and_value: Any) -> Any:
    *place, value = place_and_value
    table.at[tuple(place) if table.ndim == 2 else place[0]] = value
    return table


def _restore_append(patches: Patches, pd: Any) -> None:
    def joined(first: Any, others: Any, ignore_index: bool = False, *args: Any, **kw: Any) -> Any:
        parts = [first, *(others if isinstance(others, list | tuple) else [others])]
        options = dict(zip(("verify_integrity", "sort"), args, strict=False)) | kw
        options = {name: bool(value) for name, value in options.items() if value}
        return pd.concat(parts, ignore_index=ignore_index, **options)

    def append(self: Any, other: Any, ignore_index: bool = False, *args: Any, **kw: Any) -> Any:
        if isinstance(other, dict | pd.Series):
            row = pd.Series(other)
            if row.name is None and not ignore_index:
                raise TypeError("Can only append a row without a name if ignore_index=True")
            other = row.to_frame().T.infer_objects()
            other.index = pd.Index([row.name], name=self.index.name, tupleize_cols=False)
        elif isinstance(other, list) and other and not isinstance(other[0], pd.DataFrame):
            other = pd.DataFrame(other)
        return joined(self, other, ignore_index, *args, **kw)

    patches.add_missing(pd.DataFrame, {"append": append})
    patches.add_missing(pd.Series, {"append": joined})


def _rolling(pd: Any, name: str, values: Any, window: int, *args: Any, **kwargs: Any) -> Any:
    table = values if isinstance(values, pd.Series | pd.DataFrame) else pd.Series(values)
    result = getattr(table.rolling(window, *args, **kwargs), name)()
    return result if table is values else result.to_numpy()


def restore_pandas(patches: Patches, pd: Any) -> None:
    _restore_append(patches, pd)
    for kind in pd.DataFrame, pd.Series:
        names = {
            "as_matrix": lambda self, columns=None: (self[columns] if columns else self).to_numpy(),
            "get_value": lambda self, *place: self.at[place if self.ndim == 2 else place[0]],
            "get_values": kind.to_numpy,
            "iteritems": kind.items,
            "ix": property(_LabelsOrPositions),
            "set_value": _set_value,
        }
        patches.add_missing(kind, names)
    patches.add_missing(pd.DataFrame, {"applymap": getattr(pd.DataFrame, "map", None)})
    patches.add_missing(pd, {f"rolling_{x}": partial(_rolling, pd, x) for x in _ROLLING.split()})
