"""The text tasks."""

import itertools
from typing import Any

import numpy as np
from gymnasium.envs.toy_text import blackjack

from ... import changes
from ...release import since
from ..discrete import DiscreteEnv, generate_random_map
from .base import Builtin


class FrozenLake(Builtin):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if not args and kwargs.get("desc") is None and kwargs.get("map_name", "") is None:
            kwargs["desc"] = generate_random_map()  # Gymnasium's would not follow np.random.seed.
        super().__init__(*args, **kwargs)
        if not kwargs.keys() & {"success_rate", "reward_schedule"}:
            self._restore_table()

    def _restore_table(self: Any) -> None:
        """Gymnasium now has int rewards, and unequal thirds that break a planner's ties."""
        for state, moves in self.P.items():
            if self.desc.flat[state] not in b"GH":
                for rows in moves.values():
                    rows[:] = [(1 / len(rows), to, float(gain), end) for _, to, gain, end in rows]


class Blackjack(Builtin):
    _resets_when_built = True

    def step(self, action: Any) -> Any:
        observation, reward, *rest = super().step(action)
        is_whole = action and self._had(changes.BLACKJACK_INTEGERS)
        return observation, int(reward) if is_whole else reward, *rest

    def _begin(self, options: Any) -> Any:
        if since("0.25"):
            return super()._begin(options)
        # Gymnasium also draws a suit and a face for the picture; gym 0.21 drew only the hands.
        before = self.np_random.get_state()
        result = super()._begin(options)
        self.np_random.set_state(before)
        for _ in range(2):
            blackjack.draw_hand(self.np_random)
        return result

    def _get_obs(self) -> tuple[int, int, bool]:
        total, showing, usable_ace = self._new._get_obs(self)
        return total, showing, bool(usable_ace)


class Taxi(Builtin):
    def _amend(self: Any) -> None:
        if self._had(changes.TAXI_LACKS_WALL):
            self._remove_wall()
        if self._had(changes.TAXI_KEEPS_PASSENGER):
            aboard, drop_off = 4, 5
            for destination, place in enumerate(self.locs):
                state = self.encode(*place, aboard, destination)
                self.P[state][drop_off] = [(1.0, state, 20, True)]
        if self._had(changes.TAXI_STARTS_SHIFTED):
            self.isd = np.roll(self.isd, -1)

    def _remove_wall(self: Any) -> None:
        """It stands between the second and the third cell of the second row."""
        self.desc[2, 4] = b":"
        east, west = 2, 3
        for passenger, destination in itertools.product(range(5), range(4)):
            left, right = (self.encode(1, column, passenger, destination) for column in (1, 2))
            self.P[left][east], self.P[right][west] = (
                [(1.0, to, -1, False)] for to in (right, left)
            )

    def step(self: Any, action: Any) -> Any:
        if not self._had(changes.TAXI_WITHOUT_MASK):
            return super().step(action)
        result = DiscreteEnv.step(self, action)
        self._show_if_human()
        return self._results(*result)
