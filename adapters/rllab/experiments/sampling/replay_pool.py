"""rllab's `ReplayPool`, with its attributes and its order of random draws."""

from typing import Any

import numpy as np

from gymport.common.errors import UsageError


class ReplayPool:
    """A ring of the latest `max_steps` steps. A state can be several observations in a row."""

    def __init__(
        self,
        observation_shape: tuple[int, ...],
        action_dim: int,
        max_steps: int,
        observation_dtype: Any = np.float32,
        action_dtype: Any = np.float32,
        concat_observations: bool = False,
        concat_length: int = 1,
        rng: np.random.RandomState | None = None,
    ) -> None:
        if concat_length != 1 and not concat_observations:
            raise UsageError("A concat_length other than 1 needs concat_observations=True.")
        self.observation_shape, self.observation_dtype = observation_shape, observation_dtype
        self.action_dim, self.action_dtype, self.max_steps = action_dim, action_dtype, max_steps
        self.concat_observations, self.concat_length = concat_observations, concat_length
        self.rng = rng or np.random.RandomState()
        self.observations = np.zeros((max_steps, *observation_shape), observation_dtype)
        self.actions = np.zeros((max_steps, action_dim), action_dtype)
        self.rewards = np.zeros(max_steps, np.float32)
        self.terminals = np.zeros(max_steps, bool)
        self.extras: np.ndarray | None = None
        self.bottom = self.top = self.size = 0

    def __len__(self) -> int:
        return max(0, self.size - self.concat_length)

    def add_sample(
        self, observation: Any, action: Any, reward: float, terminal: bool, extra: Any = None
    ) -> None:
        if extra is not None and not self.size:
            self.extras = np.zeros((self.max_steps, *extra.shape), extra.dtype)
        if (extra is None) != (self.extras is None):
            raise UsageError("Give an extra with every sample, or with none.")
        place = self.top
        self.observations[place], self.actions[place] = observation, action
        self.rewards[place], self.terminals[place] = reward, terminal
        if self.extras is not None:
            self.extras[place] = extra
        self.top, self.size = (place + 1) % self.max_steps, min(self.size + 1, self.max_steps)
        self.bottom = self.top if self.size == self.max_steps else 0

    def _latest(self, count: int) -> np.ndarray:
        return self.observations[np.arange(self.top - count, self.top) % self.max_steps]

    def last_concat_state(self) -> np.ndarray:
        """The latest state."""
        states = self._latest(self.concat_length)
        return states if self.concat_observations else states[0]

    def concat_state(self, state: Any) -> Any:
        """The state that this observation completes."""
        if not self.concat_observations:
            return state
        return np.concatenate([self._latest(self.concat_length - 1), [state]], dtype=float)

    def _draw_state(self) -> np.ndarray:
        """The places of a state's observations, none but the last of which ends an episode."""
        while True:
            first = self.rng.randint(self.bottom, self.bottom + len(self))
            places = (first + np.arange(self.concat_length)) % self.max_steps
            if not self.terminals[places[:-1]].any():
                return places

    def random_batch(self, batch_size: int) -> dict[str, Any]:
        """Random steps, each with the state and the action that followed it."""
        if not len(self):
            raise UsageError(f"The pool needs {self.concat_length + 1} samples to draw a batch.")
        states = np.array([self._draw_state() for _ in range(batch_size)])
        last = states[:, -1]
        if not self.concat_observations:
            states = last
        following = (last + 1) % self.max_steps
        return {
            "observations": self.observations[states],
            "actions": self.actions[last],
            "rewards": self.rewards[last].astype(float),
            "next_observations": self.observations[(states + 1) % self.max_steps],
            "next_actions": self.actions[following],
            "terminals": self.terminals[last],
            "extras": None if self.extras is None else self.extras[last],
            "next_extras": None if self.extras is None else self.extras[following],
        }
