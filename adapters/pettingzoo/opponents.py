"""Who fills the other seats: random moves, a policy, or a weighted mix of these."""

import contextlib
import copy
import os
import warnings
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces

from gymport.common.briefing import Briefing
from gymport.common.errors import UsageError
from gymport.common.policy import Player, Policy, sample_allowed, weighted_mix

UNIFORM = "uniform"

# By the id of a policy, the opponent whose running episode it remembers.
_BORROWERS: "weakref.WeakValueDictionary[int, Opponent]" = weakref.WeakValueDictionary()


class UniformPolicy:
    """Any allowed action, each as likely."""

    def __init__(self, space: spaces.Space) -> None:
        self._space = copy.deepcopy(space)

    def reset(self, seed: int | None = None) -> None:
        self._space.seed(seed)

    def __call__(self, observation: Any, action_mask: Any = None) -> Any:
        return sample_allowed(self._space, action_mask)


def _policy(given: Any, space: spaces.Space, find: Callable[[Any], Policy]) -> Policy:
    if isinstance(given, str | os.PathLike):
        return UniformPolicy(space) if given == UNIFORM else find(given)
    if not callable(given):
        raise UsageError(
            "An opponent is a policy's name or path, a callable policy, or a list of "
            f"(opponent, weight), not {given!r}."
        )
    return given


class Opponent:
    """Plays one seat. Of a mix, one member plays each whole episode."""

    def __init__(
        self, opponent: Any, space: spaces.Space, find: Callable[[Any], Policy], briefing: Briefing
    ) -> None:
        members, self._chances = weighted_mix(opponent)
        self._players = [Player(_policy(given, space, find), briefing) for given in members]
        self.player = self._players[0]

    def reset(self, rng: np.random.Generator) -> None:
        self.finish()
        self.player = self._players[rng.choice(len(self._players), p=self._chances)]
        if hasattr(self.player.policy, "reset"):
            if borrower := _BORROWERS.get(id(self.player.policy)):
                borrower._continue_with_copy()
            _BORROWERS[id(self.player.policy)] = self
        self.player.reset(int(rng.integers(2**31)))

    def finish(self) -> None:
        """The episode is over, so another seat may reset the policy."""
        if _BORROWERS.get(id(self.player.policy)) is self:
            del _BORROWERS[id(self.player.policy)]

    def _continue_with_copy(self) -> None:
        """Seats may share a policy, but not its memory. The next episode takes the policy itself
        again, with whatever it has learnt by then."""
        shared = self.player.policy
        with contextlib.suppress(Exception):  # A native object may refuse with any kind of error.
            self.player = Player(copy.deepcopy(shared), self.player.briefing)
        if self.player.policy is shared:
            warnings.warn(
                "Several seats play against one policy that cannot be copied, so each resets it "
                "in the others' episodes. Give each seat an opponent of its own.",
                stacklevel=4,
            )
