"""Objects whose learnt values can be read and written as one flat vector."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from gymport.common.errors import UsageError

from ...api.serializable import Serializable


class Parameter:
    """One array of learnt values, with the tags by which `get_params` selects it."""

    def __init__(self, name: str, value: Any, **tags: bool) -> None:
        self.name = name
        self.value: Any = np.array(value, dtype=float)
        self.tags = tags

    def has_tags(self, tags: Mapping[str, bool]) -> bool:
        return all(bool(self.tags.get(tag)) == bool(wanted) for tag, wanted in tags.items())

    def get_value(self, borrow: bool = False) -> np.ndarray:
        return self.value if borrow else self.value.copy()

    def set_value(self, value: Any, borrow: bool = False) -> None:
        self.value = np.array(value, dtype=float)

    def __repr__(self) -> str:
        return self.name


class Parameterized(Serializable):
    """A subclass lists its parameters in `get_params_internal`. Pickles keep their values."""

    def __init__(self) -> None:
        pass

    def get_params_internal(self, **tags: bool) -> list[Parameter]:
        raise NotImplementedError

    def get_params(self, **tags: bool) -> list[Parameter]:
        return self.get_params_internal(**tags)

    def get_param_dtypes(self, **tags: bool) -> list[np.dtype]:
        return [parameter.get_value(borrow=True).dtype for parameter in self.get_params(**tags)]

    def get_param_shapes(self, **tags: bool) -> list[tuple[int, ...]]:
        return [parameter.get_value(borrow=True).shape for parameter in self.get_params(**tags)]

    def get_param_values(self, **tags: bool) -> np.ndarray:
        values = [parameter.get_value(borrow=True) for parameter in self.get_params(**tags)]
        return np.concatenate(values, axis=None) if values else np.empty(0)

    def flat_to_params(self, flattened_params: Any, **tags: bool) -> list[Any]:
        pieces, start = [], 0
        for shape in self.get_param_shapes(**tags):
            end = start + int(np.prod(shape))
            pieces.append((flattened_params[start:end], shape))
            start = end
        if flattened_params.shape != (start,):
            raise UsageError(
                f"This {type(self).__name__} has {start:,} parameters, but the values have the "
                f"shape {flattened_params.shape}. Were they made with other sizes or spaces?"
            )
        return [piece.reshape(shape) for piece, shape in pieces]

    def set_param_values(self, flattened_params: Any, **tags: bool) -> None:
        tags.pop("debug", None)
        values = self.flat_to_params(np.asarray(flattened_params), **tags)
        for parameter, value in zip(self.get_params(**tags), values, strict=True):
            parameter.set_value(value)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"params": self.get_param_values()}

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        super().__setstate__(state)
        self.set_param_values(state["params"])


@contextmanager
def substituted(target: Parameterized, flat: Any) -> Iterator[None]:
    """Let `target` compute with other trainable values, which autograd may be tracing."""
    parameters = target.get_params(trainable=True)
    kept = [parameter.value for parameter in parameters]
    for parameter, value in zip(
        parameters, target.flat_to_params(flat, trainable=True), strict=True
    ):
        parameter.value = value
    try:
        yield
    finally:
        for parameter, value in zip(parameters, kept, strict=True):
            parameter.value = value
