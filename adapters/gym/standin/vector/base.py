"""What gym's vector envs share, and how each release reported the end of an episode."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from ...release import since
from .. import spaces
from ..core import Env, FromInner, gives_info
from ..step_api import with_five_results, with_four_results
from .batches import batch_space, create_empty_array, iterate, stack_into


class VectorEnv(Env):
    is_vector_env = True
    new_step_api = False
    copy = True
    closed: Any = True  # Until the constructor has run.
    viewer = None

    def __init__(
        self, num_envs: int, observation_space: Any, action_space: Any, new_step_api: bool = False
    ) -> None:
        self.num_envs, self.new_step_api = num_envs, new_step_api
        self.single_observation_space, self.single_action_space = observation_space, action_space
        self.observation_space = batch_space(observation_space, num_envs)
        if since("0.22"):
            self.action_space = batch_space(action_space, num_envs)
        else:
            self.action_space = spaces.Tuple((action_space,) * num_envs)
        self.observations = create_empty_array(observation_space, num_envs)
        self.closed = False

    def seed(self, seed: Any = None, seeds: Any = None) -> None:
        """One seed for each env, or the first of a row of seeds."""

    def reset_async(self, **keywords: Any) -> None:
        pass

    def reset_wait(self, **keywords: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no reset_wait().")

    def reset(self, **keywords: Any) -> Any:
        self.reset_async(**keywords)
        return self.reset_wait(**keywords)

    def step_async(self, actions: Any) -> None:
        pass

    def step_wait(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no step_wait().")

    def step(self, actions: Any) -> Any:
        self.step_async(actions)
        return self.step_wait()

    def call(self, name: str, *args: Any, **kwargs: Any) -> Any:
        """The result of each env's method, or the value of each env's attribute."""
        raise NotImplementedError(f"{type(self).__name__} has no call().")

    def get_attr(self, name: str) -> Any:
        return self.call(name)

    def close_extras(self, **kwargs: Any) -> None:
        pass

    def close(self, **kwargs: Any) -> None:
        if not self.closed:
            self.close_extras(**kwargs)
            self.closed = True

    def __repr__(self) -> str:
        named = f"{self.spec.id}, " if self.spec else ""
        return f"{type(self).__name__}({named}{self.num_envs})"

    def _each_seed(self, seed: Any) -> Sequence[Any]:
        if isinstance(seed, int | np.integer):
            return range(seed, seed + self.num_envs)
        return self._each_value(seed.tolist() if isinstance(seed, np.ndarray) else seed)

    def _each_value(self, values: Any) -> Sequence[Any]:
        if not isinstance(values, list | tuple | range):
            return [values] * self.num_envs
        if len(values) != self.num_envs:
            raise ValueError(f"Give one value, or {self.num_envs} of them, not {len(values)}.")
        return values

    def _each_reset(self, keywords: dict[str, Any]) -> list[dict[str, Any]]:
        """The keywords of each env's reset(), which may be too old to take any."""
        shared = {"return_info": True} if keywords.get("return_info") else {}
        if keywords.get("options") is not None:
            shared["options"] = keywords["options"]
        seeds = self._each_seed(keywords.get("seed"))
        return [shared if seed is None else {**shared, "seed": seed} for seed in seeds]

    def _each_action(self, actions: Any) -> Iterable[Any]:
        return iterate(self.action_space, actions) if since("0.22") else actions

    def _check_spaces(self, observation_space: Any, action_space: Any) -> None:
        compared = [(observation_space, self.single_observation_space)]
        if since("0.22"):
            compared.append((action_space, self.single_action_space))
        for found, wanted in compared:
            # Early custom spaces have no ==, and a NaN bound equals nothing.
            if found != wanted and repr(found) != repr(wanted) and _has_equality(found):
                raise RuntimeError(f"The envs of a batch need one space, not {wanted} and {found}.")

    def _batch(self, observations: Sequence[Any]) -> Any:
        space = self.single_observation_space
        self.observations = stack_into(space, observations, self.observations)
        return deepcopy(self.observations) if self.copy else self.observations

    def _joined_resets(self, results: Sequence[Any], keywords: dict[str, Any]) -> Any:
        if not gives_info(keywords):
            return self._batch(results)
        observations, infos = zip(*results, strict=True)
        return self._batch(observations), self._joined_infos(infos)

    def _joined_steps(self, results: Sequence[Any]) -> Any:
        observations, rewards, *ends, infos = zip(*results, strict=True)
        joined = (
            self._batch(observations),
            np.array([np.squeeze(reward) for reward in rewards], np.float64),
            *(np.array([bool(flag) for flag in flags]) for flags in ends),
            self._joined_infos(infos),
        )
        if since("0.25") and not (since("0.26") or self.new_step_api):
            return with_four_results(joined, is_vector_env=True)
        return joined

    def _joined_infos(self, infos: Sequence[Any]) -> Any:
        """A list up to gym 0.23, and then a dict of arrays."""
        if not since("0.24"):
            return list(infos)
        joined: dict[str, Any] = {}
        for index, info in enumerate(infos):
            self._add_info(joined, info, index)
        return joined

    def _add_info(self, infos: dict[str, Any], info: dict[str, Any], env_num: int) -> Any:
        for key, value in info.items():
            if key not in infos:
                is_number = type(value) in (int, float, bool) or isinstance(value, np.number)
                blank = type(value)(0) if is_number else None
                infos[key] = np.full(self.num_envs, blank)
                infos[f"_{key}"] = np.zeros(self.num_envs, bool)
            infos[key][env_num], infos[f"_{key}"][env_num] = value, True
        return infos


def _has_equality(space: Any) -> bool:
    return type(space).__eq__ is not object.__eq__


def step_and_restart(env: Any, action: Any) -> Any:
    """One env's step. If that ends the episode, it gives the first observation of the next."""
    result = env.step(action)
    observation, reward, *ends, info = with_five_results(result) if since("0.25") else result
    if not any(ends):
        return observation, reward, *ends, info
    if since("0.26"):
        first, new_info = env.reset()
        new_info.update(final_observation=observation, final_info=info)
        return first, reward, *ends, new_info
    key = "final_observation" if since("0.25") else "terminal_observation"
    return env.reset(), reward, *ends, {**(info or {}), key: observation}


def call_on(env: Any, name: str, args: Any, kwargs: dict[str, Any]) -> Any:
    found = getattr(env, name)
    return found(*args, **kwargs) if callable(found) else found


class VectorEnvWrapper(VectorEnv):
    action_space = FromInner()
    observation_space = FromInner()
    metadata = FromInner()
    spec = FromInner()
    closed: Any = FromInner()

    def __init__(self, env: Any) -> None:
        self.env = env

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "env":
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        return getattr(self.env, name)

    @property
    def unwrapped(self) -> Any:
        return self.env.unwrapped

    def seed(self, *args: Any, **kwargs: Any) -> None:
        self.env.seed(*args, **kwargs)

    def reset_async(self, **keywords: Any) -> None:
        self.env.reset_async(**keywords)

    def reset_wait(self, **keywords: Any) -> Any:
        return self.env.reset_wait(**keywords)

    def step_async(self, actions: Any) -> None:
        self.env.step_async(actions)

    def step_wait(self) -> Any:
        return self.env.step_wait()

    def call(self, name: str, *args: Any, **kwargs: Any) -> Any:
        return self.env.call(name, *args, **kwargs)

    def close(self, **kwargs: Any) -> None:
        self.env.close(**kwargs)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}, {self.env}>"
