"""One discrete action for each player, from named button combinations."""

from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from gymport.common.errors import UsageError, unknown_name

from .console import Console, checked_action
from .frameskip import PadWrapper, can_skip_rendering

Combo = str | Iterable[str]


def filter_drops(emulator: Any, pressed: Sequence[int]) -> bool:
    """Whether a `RetroEnv` would let go of any of these buttons."""
    bits = sum(1 << index for index in pressed)
    filtered = emulator.use_restricted_actions.name == "FILTERED"
    return filtered and emulator.data.filter_action(bits) != bits


class ButtonDiscretizer(PadWrapper, gymnasium.utils.RecordConstructorArgs):
    """Action `i` presses `combos[i]`: a list of button names, or one string such as "LEFT+B".

    The space is `Discrete` for one player, and `MultiDiscrete` with one entry each for more.
    """

    def __init__(self, env: gymnasium.Env, combos: Iterable[Combo]) -> None:
        super().__init__(env)
        if not hasattr(env.unwrapped, "buttons"):
            raise UsageError(f"{env} has no named buttons. Put it on a gamepad with to_retro(env).")
        if env.action_space != spaces.MultiBinary(self.num_buttons * self.players):
            raise UsageError(
                f"Combinations need one switch for each button, but the space is "
                f"{env.action_space}. Make the game with Actions.FILTERED or Actions.ALL."
            )
        self.combos = [] if isinstance(combos, str) else [combo_names(combo) for combo in combos]
        if not self.combos:
            raise UsageError('Give a list of combinations, such as [[], ["LEFT"], ["LEFT", "B"]].')
        gymnasium.utils.RecordConstructorArgs.__init__(self, combos=self.combos)
        self.masks = np.array([self._mask(combo) for combo in self.combos])
        count = len(self.combos)
        self.action_space = (
            spaces.Discrete(count)
            if self.players == 1
            else spaces.MultiDiscrete([count] * self.players)
        )

    def _mask(self, combo: list[str]) -> np.ndarray:
        whole = {name: index for index, name in enumerate(self.buttons) if name is not None}
        known = {half: index for name, index in whole.items() for half in name.split("/")} | whole
        for name in combo:
            if name not in known:
                raise unknown_name("button", name, known)
        pressed = sorted({known[name] for name in combo})
        game = self.unwrapped
        if (
            game.drops_buttons(pressed)
            if isinstance(game, Console)
            else filter_drops(game, pressed)
        ):
            raise UsageError(
                f"The game would ignore all or part of {'+'.join(combo)}. Leave it out, or make "
                "an emulated game with use_restricted_actions=Actions.ALL."
            )
        return np.isin(np.arange(self.num_buttons), pressed).astype(np.int8)

    def action(self, action: Any) -> np.ndarray:
        """The buttons that a discrete action presses."""
        return np.take(self.masks, checked_action(action, self.action_space), axis=0).ravel()

    def step(
        self, action: Any, want_render: bool = True
    ) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        # Before Gymnasium 1.0 this wrapper shows the `supports_want_render` of the env inside.
        if want_render or not can_skip_rendering(self.env):
            return self.env.step(self.action(action))
        return self.env.step(self.action(action), want_render=False)  # type: ignore[call-arg]


def combo_names(combo: Combo) -> list[str]:
    if isinstance(combo, str):
        return [name.strip() for name in combo.split("+")] if combo else []
    if not isinstance(combo, Iterable):
        raise UsageError(f"A combination is a list of button names, not {combo!r}.")
    return list(combo)
