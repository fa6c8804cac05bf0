"""Lays one player's action space out on buttons."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium import spaces

from gymport.common.errors import UsageError

MAX_BUTTONS = 4096
_ARROWS = ("UP", "DOWN", "LEFT", "RIGHT")
_OTHER_KEYS = "1234567890QWERTYUIOPASDFGHJKLZXCVBNM"


class Button(NamedTuple):
    """While it is held, one entry of the action has this value."""

    name: str
    entry: int
    value: Any


class Gamepad:
    """With no button held the action is `rest`.

    Of two buttons on one entry the first wins, except in a box, where they cancel out.
    """

    def __init__(self, space: gymnasium.Space, meanings: Any = None, noop: Any = None) -> None:
        self.space = space
        if isinstance(space, spaces.Discrete):
            _check_count(int(space.n) - 1)
            values = range(int(space.start), int(space.start + space.n))
            names = _action_names(meanings, values)
            if noop is None and "NOOP" in names:
                noop = values[names.index("NOOP")]
            pairs = zip(names, values, strict=True)
            self.buttons = [Button(name, 0, value) for name, value in pairs if value != noop]
            rest: Any = space.start
        elif isinstance(space, spaces.MultiDiscrete):
            _check_count(int(space.nvec.sum()) - space.nvec.size)
            rest = getattr(space, "start", np.zeros_like(space.nvec))
            idle = np.ravel(rest if noop is None else self._checked(noop))
            self.buttons = [
                Button(f"ACTION_{entry}_{value}", entry, value)
                for entry, (start, count) in enumerate(zip(rest.flat, space.nvec.flat, strict=True))
                for value in range(start, start + count)
                if value != idle[entry]
            ]
        elif isinstance(space, spaces.MultiBinary):
            rest = np.zeros(space.shape)
            _check_count(rest.size)
            idle = np.ravel(rest if noop is None else self._checked(noop))
            self.buttons = [Button(f"SWITCH_{i}", i, 1 - idle[i]) for i in range(rest.size)]
        elif isinstance(space, spaces.Box):
            _check_count(2 * space.low.size)
            rest = np.clip(0, space.low, space.high)
            self.buttons = _axis_buttons(space, rest)
        else:
            raise UsageError(f"A gamepad gives discrete or box actions, not those of {space}.")
        self.rest = np.array(rest if noop is None else self._checked(noop), space.dtype)

    def renamed(self, names: Sequence[str]) -> "Gamepad":
        pad = copy.copy(self)
        pad.buttons = [x._replace(name=name) for x, name in zip(self.buttons, names, strict=True)]
        return pad

    def _checked(self, noop: Any) -> np.ndarray:
        given = np.asarray(noop)
        if given.dtype.kind in "biuf":
            action = given.astype(self.space.dtype)
            if np.allclose(action, given) and self.space.contains(action):
                return action
        raise UsageError(f"noop must be an action in {self.space}, not {noop!r}.")

    def effective(self, pressed: Sequence[int]) -> list[Button]:
        """Those of the pressed buttons, given by index in order of strength, that count."""
        by_entry: dict[int, list[Button]] = {}
        for button in (self.buttons[index] for index in pressed if index < len(self.buttons)):
            by_entry.setdefault(button.entry, []).append(button)
        cancels = isinstance(self.space, spaces.Box)
        return [held[0] for held in by_entry.values() if len(held) == 1 or not cancels]

    def action_for(self, pressed: Sequence[int]) -> Any:
        action = self.rest.copy()
        for button in self.effective(pressed):
            action.flat[button.entry] = button.value
        return int(action) if isinstance(self.space, spaces.Discrete) else action

    def buttons_for(self, action: Any) -> list[int]:
        """The indices of the buttons that give exactly this action."""
        wanted = np.ravel(action)
        if wanted.size == self.rest.size:
            pressed = [
                index
                for index, button in enumerate(self.buttons)
                if wanted[button.entry] == button.value
            ]
            if np.array_equal(np.ravel(self.action_for(pressed)), wanted):
                return pressed
        raise UsageError(f"No buttons give the action {action!r}. The env takes {self.space}.")


def _action_names(meanings: Any, values: range) -> list[str]:
    """`meanings` is a list, or a dict from actions to names or from names to actions."""
    if isinstance(meanings, Mapping):
        by_name = all(isinstance(key, str) for key in meanings) and set(meanings.values()) <= {
            *values
        }
        by_value = {value: name for name, value in meanings.items()} if by_name else meanings
        meanings = [by_value.get(value, f"ACTION_{value}") for value in values]
    names = [*map(str, () if meanings is None else meanings)]
    return (
        names if len(set(names)) == len(names) == len(values) else [f"ACTION_{x}" for x in values]
    )


def _axis_buttons(space: spaces.Box, rest: np.ndarray) -> list[Button]:
    """Two buttons an axis, for its two ends. An open end is one unit away."""
    lows = np.where(np.isfinite(space.low), space.low, rest - 1).flat
    highs = np.where(np.isfinite(space.high), space.high, rest + 1).flat
    return [
        Button(f"AXIS_{entry}_{end}", entry, values[entry])
        for entry in range(rest.size)
        for end, values in (("LOW", lows), ("HIGH", highs))
    ]


def _check_count(buttons: int) -> None:
    if buttons > MAX_BUTTONS:
        raise UsageError(f"These actions need {buttons:,} buttons. The limit is {MAX_BUTTONS:,}.")


def keys_for(buttons: Sequence[str]) -> list[str | None]:
    """The arrow keys for directions, and digits and then letters for as many others as fit."""
    others = iter(_OTHER_KEYS)
    return [name if name in _ARROWS else next(others, None) for name in buttons]
