"""Compiles the rules with Numba when a vector env first needs them.

A `@rule` stays a plain function, so single envs never wait for Numba. A `@kernel` loops over a
batch and calls rules. Without Numba it runs as it is.
"""

import functools
import hashlib
import importlib
import inspect
import threading
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from gymport.common.errors import install_command

from . import draws

Function = TypeVar("Function", bound=Callable[..., Any])

_unregistered_rules: list[tuple[Callable[..., Any], dict[str, Any]]] = []
_REGISTERING = threading.Lock()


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
def has_numba() -> bool:
    try:
        import numba.extending  # noqa: F401
    except ImportError:
        return False
    return True


@functools.cache
def _numba() -> ModuleType | None:
    if has_numba():
        return importlib.import_module("numba")
    warnings.warn(
        "Numba is not installed, so gymport's vector envs run as plain Python. To make them "
        f"fast, run: {install_command('numba')}",
        stacklevel=2,
    )
    return None


@functools.cache
def uses_numba_internals() -> bool:
    """Whether this Numba has the two private features that make the kernels eight times as fast.

    They are the option `_nrt`, which leaves out reference counts, and the function behind `below`.
    """
    from numba.core.cpu import CPUTargetOptions
    from numba.extending import register_jitable

    if hasattr(CPUTargetOptions, "_nrt") and draws.teach_numba():
        return True
    register_jitable(draws.below)
    warnings.warn(
        "This release of Numba lacks a feature that gymport's vector envs use. They give the same "
        'numbers, but more slowly. For full speed, run: pip install "numba<0.66"',
        stacklevel=2,
    )
    return False


@functools.cache
def _source_digest(folder: Path) -> str:
    sources = [Path(__file__), Path(draws.__file__), *sorted(folder.glob("*.py"))]
    return _digest(b"".join(path.read_bytes() for path in sources))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


class kernel:
    """A function that is compiled, or loaded from the disk cache, at its first call.

    The variables of a closure are compiled in as constants. Their `repr` must tell them apart.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.plain = function
        self._compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        if self._compiled is None:
            with _REGISTERING:
                self._compiled = self._compiled or self._prepare()
        try:
            return self._compiled(*arguments)
        except OSError:
            # Only saving to the cache can fail so, as on a full disk. The code is ready by then.
            return self._compiled(*arguments)

    def _prepare(self) -> Callable[..., Any]:
        numba = _numba()
        if numba is None:
            return self.plain
        lean = uses_numba_internals()
        while _unregistered_rules:
            function, options = _unregistered_rules.pop()
            known = {name: value for name, value in options.items() if lean or name != "_nrt"}
            numba.extending.register_jitable(**{"inline": "never"} | known)(function)
        # Numba watches only the kernel's own file, and would serve stale code after a rule has
        # changed. It names cache files after the function, so the name carries the rules' digest.
        folder = Path(inspect.getfile(self.plain)).parent
        self.plain.__qualname__ += f"_{_source_digest(folder)}"
        # Numba also links by name, so two closures from the cache must not share one.
        if constants := inspect.getclosurevars(self.plain).nonlocals:
            self.plain.__qualname__ += f"_{_digest(repr(constants).encode())}"
        try:
            return numba.njit(cache=lean)(self.plain)
        except RuntimeError:  # There is no folder in which Numba may keep a cache.
            return numba.njit(self.plain)


@functools.cache
def _list_kernels() -> tuple[kernel, kernel]:
    from . import _typed_list

    return kernel(_typed_list.start), kernel(_typed_list.append)


def generator_list(generators: Sequence[np.random.Generator]) -> Any:
    """The same generators, in a list that a kernel can index."""
    if _numba() is None:
        return list(generators)
    start, append = _list_kernels()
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
