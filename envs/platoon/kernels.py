"""The compiled loops that reset and step a batch of platoons."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..compiled import kernel, rule_with
from .layout import Rules, State
from .rules import reset, step

# A batch of this size gets loops that are compiled for its very settings. They are faster, but
# every new setting costs seconds of compiling, which a smaller batch would not earn back.
MIN_TAILORED_ENVS = 1000

Columns = tuple[np.ndarray, np.ndarray, np.ndarray]
inlined = rule_with(forceinline=True)


class Loops(NamedTuple):
    """`_reset_rows` and `_step_rows`, with their `rules` given."""

    reset: Callable[..., None]
    step: Callable[..., None]


def loops_for(rules: Rules, num_envs: int) -> Loops:
    if num_envs >= MIN_TAILORED_ENVS:
        return _tailored_loops(rules)
    return Loops(functools.partial(_reset_any, rules), functools.partial(_step_any, rules))


@inlined
def _reset_rows(rules: Rules, state: State, generators: Any, chosen: np.ndarray) -> None:
    for row in range(len(chosen)):
        if chosen[row]:
            reset(rules, state, row, generators[row])


@inlined
def _step_rows(
    rules: Rules, state: State, generators: Any, moves: Columns, outcome: Columns
) -> None:
    chosen, actions, targets = moves
    rewards, terminated, truncated = outcome
    for row, rng in enumerate(generators):  # Numba iterates a list faster than it indexes one.
        if chosen[row]:
            result = step(rules, state, row, rng, actions[row], targets)
            rewards[row], terminated[row], truncated[row] = result


_reset_any, _step_any = kernel(_reset_rows), kernel(_step_rows)


@functools.cache
def _tailored_loops(rules: Rules) -> Loops:
    @kernel
    def reset_rows(state: State, generators: Any, chosen: np.ndarray) -> None:
        _reset_rows(rules, state, generators, chosen)

    @kernel
    def step_rows(state: State, generators: Any, moves: Columns, outcome: Columns) -> None:
        _step_rows(rules, state, generators, moves, outcome)

    return Loops(reset_rows, step_rows)
