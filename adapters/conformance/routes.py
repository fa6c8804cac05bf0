"""The way out through each adapter, driven as code for that framework would drive it."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

from gymport.common.errors import UsageError

from ..convert import to_gym, to_rllab
from ..retro import to_retro
from ..rllab.bridge.space_conversion import UnsupportedSpace, translate
from .drivers import BrokenConvention, Driver, OldGymDriver, Outcome, RllabDriver
from .report import Skip
from .values import Words

# Drawing takes a hundred times as long as a step of a small env.
_STEPS_PER_PICTURE = 25


class ThroughRllab(RllabDriver):
    """Takes and gives values in the Gymnasium env's spaces, which rllab may spell otherwise."""

    def __init__(self, env: gymnasium.Env) -> None:
        try:
            super().__init__(to_rllab(env))
        except UnsupportedSpace as error:
            raise Skip(str(error)) from error
        self._actions = translate(env.action_space, for_actions=True)
        self._observations = translate(env.observation_space)

    def _seed(self, seed: int) -> None:
        self.env.seed(seed)

    def _reset(self, seed: int | None) -> Outcome:
        return self._translated(super()._reset(seed))

    def _step(self, action: Any) -> Outcome:
        return self._translated(super()._step(self._actions.to_rllab(action)))

    def _translated(self, outcome: Outcome) -> Outcome:
        return outcome._replace(observation=self._observations.to_gymnasium(outcome.observation))


class ThroughRetro(Driver):
    """Presses the buttons for each action, and reads the env's observation from the variables."""

    def __init__(self, env: gymnasium.Env) -> None:
        try:
            super().__init__(to_retro(env))
        except UsageError as error:
            raise Skip(str(error)) from error

    def _reset(self, seed: int | None) -> Outcome:
        return self._behind_the_screen(super()._reset(seed))

    def _step(self, action: Any) -> Outcome:
        buttons = np.zeros(self.env.num_buttons, np.int8)
        buttons[self.env.pads[0].buttons_for(action)] = 1
        result = self.env.step(buttons, want_render=self.steps % _STEPS_PER_PICTURE == 1)
        return self._behind_the_screen(self._from_five(result))

    def _behind_the_screen(self, outcome: Outcome) -> Outcome:
        picture, space = outcome.observation, self.env.observation_space
        if picture is not None and (picture.shape, picture.dtype) != (space.shape, space.dtype):
            wanted, given = (f"{one.dtype} of shape {one.shape}" for one in (space, picture))
            raise BrokenConvention("render()", wanted, Words(given), "Draw every frame alike.")
        return outcome._replace(observation=self.env.variables()["observation"])


ROUTES: dict[str, Callable[[gymnasium.Env], Driver]] = {
    "to_gymnasium": Driver,
    "to_gym_0.21": lambda env: OldGymDriver(to_gym(env, api="0.21")),
    "to_gym_0.26": lambda env: Driver(to_gym(env, api="0.26")),
    "to_rllab": ThroughRllab,
    "to_retro": ThroughRetro,
}
