"""A trained actor as an ordinary policy."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces

from gymport.envs.errors import UsageError

from .networks import Actor
from .spaces import flat_row


class TrainedPolicy:
    """Takes the most likely action, or with `sample` draws one from a stream that `reset` seeds."""

    def __init__(self, actor: Actor, sample: bool = False) -> None:
        self.actor, self.sample = actor, sample
        self.observation_space, self.action_space = actor.observation_space, actor.action_space
        self._rng = np.random.default_rng(0)

    def reset(self, seed: int | None = None) -> None:
        if seed is not None:
            # An env given the same seed must not draw the same numbers.
            self._rng = np.random.default_rng([seed, 1])

    def __call__(self, observation: Any, action_mask: Any = None) -> Any:
        masks = None if action_mask is None else np.asarray(action_mask)[None]
        action = self.act_batch(self._row(observation), masks)[0]
        return int(action) if isinstance(self.action_space, spaces.Discrete) else action

    def act_batch(self, observations: np.ndarray, action_masks: np.ndarray | None = None) -> Any:
        """An action for each row of flat observations."""
        rows, masks = self._checked(observations, action_masks)
        choices = self.actor.choose(rows, masks, self._rng if self.sample else None)
        return self.actor.head.decode(choices)

    @torch.no_grad()
    def probabilities(self, observation: Any, action_mask: Any = None) -> np.ndarray:
        """The chance that a call gives each discrete action: all on one, unless it samples."""
        if not isinstance(self.action_space, spaces.Discrete):
            raise UsageError(f"Only Discrete actions have probabilities, not {self.action_space}.")
        given = None if action_mask is None else np.asarray(action_mask)[None]
        row, mask = self._checked(self._row(observation), given)
        logits = self.actor(torch.from_numpy(row), None if mask is None else torch.from_numpy(mask))
        if self.sample:
            return logits[0].double().softmax(0).numpy()
        return (np.arange(self.action_space.n) == int(logits.argmax())).astype(float)

    def _row(self, observation: Any) -> np.ndarray:
        try:
            return flat_row(self.observation_space, observation)[None]
        except (TypeError, ValueError, LookupError) as error:
            raise self._misfit(f"the observation {observation!r:.60}") from error

    def _checked(self, rows: np.ndarray, masks: Any) -> tuple[np.ndarray, np.ndarray | None]:
        if rows.shape[1] != self.actor.inputs:
            raise self._misfit(f"observations of {rows.shape[1]} values")
        if masks is not None and masks.shape[1] != self.actor.head.size:
            raise self._misfit(f"{masks.shape[1]} actions")
        return rows.astype(np.float32, copy=False), None if masks is None else masks.astype(bool)

    def _misfit(self, found: str) -> UsageError:
        return UsageError(
            f"This policy was trained on {self.actor.inputs} observed values and "
            f"{self.action_space}, but the env has {found}. Use the env settings of its training."
        )
