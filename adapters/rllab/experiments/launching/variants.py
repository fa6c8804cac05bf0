"""Every combination of a sweep's settings, in rllab's order."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from gymport.common.errors import UsageError

from ...api.ext import AttrDict


class VariantDict(AttrDict):
    """One combination. `_hidden_keys` is an item of it too, which launchers `del`."""

    def __init__(self, d: Mapping[str, Any] | None = None, hidden_keys: Any = None) -> None:
        super().__init__(d or {})
        if hidden_keys is not None:
            self["_hidden_keys"] = hidden_keys

    def dump(self) -> dict[str, Any]:
        """The settings that go into variant.json."""
        hidden = self.get("_hidden_keys", ())
        return {key: value for key, value in dict.items(self) if key not in hidden}


def variant(method: Any = None, /, **options: Any) -> Any:
    """Mark a method of a VariantGenerator as the values of the key that it is named after."""

    def mark(function: Any) -> Any:
        function.variant_options = options
        return function

    return mark(method) if method else mark


def _needs(values: Any) -> list[str]:
    """The keys on which a list of values depends: a function's parameters."""
    return list(inspect.signature(values).parameters) if callable(values) else []


class VariantGenerator:
    def __init__(self) -> None:
        self._variants: list[tuple[str, Any, dict[str, Any]]] = []
        for name, member in inspect.getmembers(type(self), inspect.isfunction):
            if hasattr(member, "variant_options"):
                self.add(name, getattr(self, name), **member.variant_options)
        self._hidden_keys = [key for key, _, options in self._variants if options.get("hide")]

    def add(self, key: str, vals: Any, **kwargs: Any) -> None:
        """Give a key its values: a list, or a function of other keys that returns one."""
        if not callable(vals) and not np.iterable(vals):
            raise UsageError(f"The values of {key!r} must be a list, such as [{vals!r}].")
        self._variants.append((key, list(vals) if isinstance(vals, Iterator) else vals, kwargs))

    def _in_order(self) -> list[tuple[str, Any]]:
        """Keys in rounds: first those that need no other, then those that need only these."""
        first_values: dict[str, Any] = {}
        for key, values, _ in self._variants:
            first_values.setdefault(key, values)
        waiting = [key for key, _, _ in self._variants]
        placed: list[str] = []
        while waiting:
            ready = [key for key in waiting if set(_needs(first_values[key])) <= set(placed)]
            if not ready:
                needs = "; ".join(f"{key} needs {_needs(first_values[key])}" for key in waiting)
                raise UsageError(f"Variant keys depend on each other or on unknown keys: {needs}.")
            placed += ready
            waiting = [key for key in waiting if key not in ready]
        return [(key, first_values[key]) for key in placed]

    def ivariants(self) -> Iterator[AttrDict]:
        """The combinations one at a time. The last key varies fastest."""
        combinations: Iterator[AttrDict] = iter([AttrDict()])
        for key, values in self._in_order():
            combinations = _extended(combinations, key, values)
        return combinations

    def variants(self, randomized: bool = False) -> list[VariantDict]:
        combinations: Any = list(self.ivariants())
        if randomized:
            np.random.shuffle(combinations)
        return [self.variant_dict(combination) for combination in combinations]

    def variant_dict(self, variant: Mapping[str, Any]) -> VariantDict:
        return VariantDict(variant, self._hidden_keys)

    def to_name_suffix(self, variant: Mapping[str, Any]) -> str:
        shown = [key for key, _, options in self._variants if not options.get("hide")]
        return "_".join(f"{key}_{variant[key]!s}" for key in shown)


def _extended(
    combinations: Iterator[AttrDict], key: str, values: Callable[..., Any] | Any
) -> Iterator[AttrDict]:
    needs = _needs(values)
    for known in combinations:
        choices = values(**{name: known[name] for name in needs}) if callable(values) else values
        for choice in choices:
            yield AttrDict({**known, key: choice})
