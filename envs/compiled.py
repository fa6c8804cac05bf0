"""Compiles the rules with Numba when a vector env first needs them.

A `@rule` stays a plain function, so single envs never wait for Numba. A `@kernel` loops over a
batch and calls rules. Without Numba it runs as it is.
"""

import functools
import hashlib
import inspect
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

_unregistered_rules: list[tuple[Callable[..., Any], dict[str, Any]]] = []


def rule_with(**options: Any) -> Callable[[Function], Function]:
    """`rule`, with options for Numba such as `inline="always"`."""

    def mark(function: Function) -> Function:
        _unregistered_rules.append((function, options))
        return function

    return mark


def rule(function: Function) -> Function:
    """Let kernels call this function."""
    return rule_with(inline="never")(function)


@functools.cache
def _numba() -> ModuleType | None:
    try:
        import numba.extending
    except ImportError:
        warnings.warn(
            "Numba is not installed, so gymport's vector envs run as plain Python. To make them "
            'fast, run in a clone of gymport: pip install ".[numba]"',
            stacklevel=2,
        )
        return None
    return numba


@functools.cache
def _source_digest(folder: Path) -> str:
    sources = [Path(__file__), *sorted(folder.glob("*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


class kernel:
    """A function that is compiled, or loaded from the disk cache, at its first call."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @functools.cached_property
    def _compiled(self) -> Callable[..., Any]:
        numba = _numba()
        if numba is None:
            return self._function
        while _unregistered_rules:
            function, options = _unregistered_rules.pop()
            numba.extending.register_jitable(**options)(function)
        # Numba watches only the kernel's own file, and would serve stale code after a rule has
        # changed. It names cache files after the function, so the name carries the rules' digest.
        folder = Path(inspect.getfile(self._function)).parent
        self._function.__qualname__ += f"_{_source_digest(folder)}"
        return numba.njit(cache=True)(self._function)

    def __call__(self, *arguments: Any) -> Any:
        return self._compiled(*arguments)


def generator_list(generators: Sequence[np.random.Generator]) -> Any:
    """The same generators, in a list that a kernel can index."""
    if _numba() is None:
        return list(generators)
    from ._typed_list import append, start

    compiled = start(generators[0])
    for generator in generators[1:]:
        append(compiled, generator)
    return compiled


@rule
def sample_without_replacement(rng: np.random.Generator, population: int, out: np.ndarray) -> None:
    """Fill `out` as `rng.choice(population, len(out), replace=False)` does, which Numba lacks.

    The draws are NumPy's for populations up to 10,000: Floyd's sampling, then a shuffle.
    """
    count = len(out)
    # A search of `out` is quicker for a few picks; the table keeps many picks linear.
    use_table = count > 16
    taken = np.zeros(population if use_table else 0, np.bool_)
    for filled in range(count):
        highest = population - count + filled
        pick = int(rng.integers(0, highest + 1))
        if use_table:
            pick = highest if taken[pick] else pick
            taken[pick] = True
        else:
            for earlier in range(filled):
                if out[earlier] == pick:
                    pick = highest
                    break
        out[filled] = pick
    for last in range(count - 1, 0, -1):
        other = rng.integers(0, last + 1)
        out[last], out[other] = out[other], out[last]
