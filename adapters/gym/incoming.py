"""An env of any gym era, seen as a Gymnasium env."""

import copyreg
import inspect
import io
import math
import sys
from contextlib import nullcontext
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from gymport.common.errors import UsageError

from . import convention, entry_points, limits
from .casting import caster, holds_graph
from .drawing import new_metadata, settle_render_mode
from .errors import SeveralAgents
from .ids import load_entry_point, spec_field
from .limits import TRUNCATED
from .release import building_as, release_of_id
from .reseeding import seed_env
from .seeding import GeneratorView, RandomNumberGenerator, reduce_generator
from .spaces import to_gymnasium_space
from .wrapper_stack import Forwarding, base_env, layers, peel, shortest_limit, step_counters


class FromGym(Forwarding, gymnasium.Env):
    """Made by `to_gymnasium`. The old env is `gym_env`, and its attributes show through."""

    _inner_name = "gym_env"
    _is_closed = False

    def __init__(self, env: Any, render_mode: str | None = None) -> None:
        _refuse_several_agents(env)
        _refuse_misread_pairs(env)
        self.observation_space = to_gymnasium_space(env.observation_space)
        self.action_space = to_gymnasium_space(env.action_space)
        self.metadata = new_metadata(env)
        self.render_mode = settle_render_mode(env, render_mode, self.metadata["render_modes"])
        self.reward_range = getattr(env, "reward_range", (-np.inf, np.inf))
        self.spec = _spec(env)
        self._np_random = self._np_random_seed = None
        self._streams: Any = None
        self.gym_env = env
        self._bind()

    def _bind(self) -> None:
        """Work out all that follows from the old env. None of it is pickled."""
        # The wrappers that `gym.make` added are passed by: before 0.12 they hide whether the task
        # ended, and from 0.24 they break on envs older than themselves.
        bare, peeled = peel(self.gym_env)
        convention.publish_underscore_methods(bare)
        _repair_generator_pickling()
        has_graphs = holds_graph(self.action_space)
        vars(self).update(
            _bare=bare,
            _peeled=peeled,
            _counters=step_counters(peeled)[::-1],
            _reset_arguments=convention.reset_arguments(bare),
            _cast_observation=caster(self.observation_space),
            _cast_action=caster(bare.action_space) if has_graphs else None,
            _draws_itself=convention.fixed_render_mode(bare) == "human",
        )

    def __getstate__(self) -> dict[str, Any]:
        derived = ("_bare", "_peeled", "_counters", "_cast_observation", "_cast_action")
        return {name: value for name, value in vars(self).items() if name not in derived}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind()

    def __getattr__(self, name: str) -> Any:
        value = super().__getattr__(name)
        if name == "seed" and callable(value):
            raise AttributeError("A Gymnasium env has no seed(). Call reset(seed=...).")
        return value

    @property
    def np_random(self) -> Any:
        """A `Generator` on the old env's own stream."""
        generator = getattr(layers(self.gym_env)[-1], "np_random", None)
        if isinstance(generator, np.random.RandomState):
            return GeneratorView(generator)
        return generator if isinstance(generator, np.random.Generator) else super().np_random

    @np_random.setter
    def np_random(self, generator: Any) -> None:
        innermost = layers(self.gym_env)[-1]
        may_call_randint = hasattr(getattr(innermost, "np_random", None), "randint")
        if isinstance(generator, GeneratorView):
            generator = generator.original
        elif type(generator) is np.random.Generator and may_call_randint:
            generator = RandomNumberGenerator(generator.bit_generator)
        innermost.np_random = generator

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        accepted = self._reset_arguments
        arguments: dict[str, Any] = {"return_info": True} if "return_info" in accepted else {}
        if options and "options" not in accepted:
            raise UsageError(f"The reset() of {self.gym_env} takes no options. Leave them out.")
        if options is not None and "options" in accepted:
            arguments["options"] = options
        if seed is not None:
            seed = int(seed) if isinstance(seed, np.integer) else seed
            super().reset(seed=seed)
            if "seed" in accepted:
                arguments["seed"] = seed
            else:
                self._streams = seed_env(self._bare, seed)
        with self._streams or nullcontext():
            result = self._bare.reset(**arguments)
        if result is None:
            raise UsageError(f"The reset() of {self.gym_env} must return the first observation.")
        for wrapper in self._peeled:
            limits.note_reset(wrapper)
        self._is_closed = False
        observation, info = self._split_reset_result(result)
        self._draw_if_watched()
        return self._cast_observation(observation), info

    def _split_reset_result(self, result: Any) -> tuple[Any, dict[str, Any]]:
        return convention.split_reset_result(result, self.observation_space)

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        for wrapper in self._peeled:
            if limits.awaits_reset(wrapper):
                raise gymnasium.error.ResetNeeded("Call reset() before step().")
        if self._cast_action is not None:
            action = self._cast_action(action)
        if self._streams is None:
            result = self._bare.step(action)
        else:
            with self._streams:
                result = self._bare.step(action)
        for counter in self._counters:
            result = limits.count_step(counter, result)
        self._draw_if_watched()
        return self._translate(result)

    def _translate(self, result: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        if len(result) not in (4, 5):
            raise UsageError(
                f"The step() of {self.gym_env} gave {len(result)} results, not 4 or 5."
            )
        observation, reward, *ends, info = result
        info = limits.as_dict(info)
        if type(ends[0]) is not bool and _is_several(ends[0]):
            raise SeveralAgents.of(self.gym_env, f"its step() gave {ends[0]!r} for `done`")
        if isinstance(reward, np.ndarray) and reward.size == 1:
            reward = reward.flat[0]  # float() no longer takes an array of one.
        if len(ends) == 2:
            terminated, truncated = ends
        elif ends[0]:
            # A mark of False also stands for "no limit was reached", so the counters are asked.
            at_limit = any(map(limits.is_at_limit, layers(self.gym_env)))
            info = dict(info)
            cut_short = info.pop(TRUNCATED, at_limit)
            terminated, truncated = not cut_short, cut_short or at_limit
        else:
            terminated = truncated = False
        return self._cast_observation(observation), reward, bool(terminated), bool(truncated), info

    def _draw_if_watched(self) -> None:
        if self.render_mode == "human" and not self._draws_itself:
            self.render()

    def render(self) -> Any:
        if self.render_mode is None:
            gymnasium.logger.warn("There is no render mode. Give to_gymnasium a render_mode.")
            return None
        return self.render_as(self.render_mode)

    def render_as(self, mode: str) -> Any:
        env, self._is_closed = self._bare, False
        frame = env.render(mode=mode) if convention.render_takes_mode(env) else env.render()
        if isinstance(frame, list) and mode in ("rgb_array", "ansi"):
            frame = frame[-1] if frame else None  # gym 0.25 gives all frames since the last call.
        if isinstance(frame, io.StringIO):
            frame = frame.getvalue()
        return None if mode == "human" else frame

    def close(self) -> None:
        # Trading envs keep prices in `close`.
        if not self._is_closed and callable(getattr(self._bare, "close", None)):
            self._bare.close()
        self._is_closed = True

    def __str__(self) -> str:
        return f"<FromGym{self.gym_env}>"


def make_from_spec(old_spec: Any, /, render_mode: str | None = None, **kwargs: Any) -> FromGym:
    """The entry point, for Gymnasium, of an env in gym's registry. Gymnasium adds the limit."""
    create = load_entry_point(spec_field(old_spec, "entry_point"))
    if render_mode is not None and "render_mode" in convention.parameters(create)[0]:
        kwargs["render_mode"] = render_mode
    with building_as(release_of_id(old_spec.id)):
        env = create(**kwargs)
    base = base_env(env)
    read_only = isinstance(getattr(type(base), "spec", None), property)  # gym 0.9
    setattr(base, "_spec" if read_only else "spec", old_spec)
    return FromGym(env, render_mode)


def _creator(old_spec: Any) -> Any:
    creator: Any = partial(make_from_spec, old_spec)
    env_class = load_entry_point(spec_field(old_spec, "entry_point"))
    if inspect.isclass(env_class) and isinstance(getattr(env_class, "metadata", None), dict):
        metadata = new_metadata(env_class)
        if metadata["render_modes"]:  # From these, Gymnasium adds `human` and the `_list` modes.
            creator.metadata = metadata
    return creator


def __getattr__(name: str) -> Any:
    old_spec = entry_points.spec_named(name)
    if old_spec is None:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _creator(old_spec)


def gymnasium_spec(old_spec: Any, limit: float | None) -> EnvSpec:
    return EnvSpec(
        old_spec.id,
        entry_point=entry_points.name_of(old_spec) or _creator(old_spec),
        reward_threshold=getattr(old_spec, "reward_threshold", None),
        nondeterministic=bool(getattr(old_spec, "nondeterministic", False)),
        # gym took any number, such as 1e6.
        max_episode_steps=None if limit is None or limit == math.inf else math.ceil(limit),
        disable_env_checker=True,  # It stops envs that ran well under gym.
        kwargs=dict(spec_field(old_spec, "kwargs") or {}),
    )


def _is_several(done: Any) -> bool:
    return isinstance(done, list | tuple | dict) or getattr(done, "size", 1) != 1


def _spec(env: Any) -> EnvSpec | None:
    old_spec = getattr(env, "spec", None)
    if spec_field(old_spec, "entry_point") is None:
        return None
    return gymnasium_spec(old_spec, shortest_limit(layers(env)))


def _refuse_several_agents(env: Any) -> None:
    if isinstance(env.action_space, list | tuple | dict):
        counts = [getattr(env, name, None) for name in ("n", "n_agents", "num_agents")]
        if any(isinstance(n, int) and n == len(env.action_space) > 1 for n in counts):
            raise SeveralAgents.of(env, "it has an action space for each")


def _refuse_misread_pairs(env: Any) -> None:
    for space in env.observation_space, env.action_space:
        table = np.asarray(getattr(space, "nvec", ()))
        like_pairs = table.shape[1:] == (2,) and (table[:, 0] <= table[:, 1]).all()
        by_real_gym = not isinstance(space, gymnasium.Space)
        if like_pairs and by_real_gym and convention.api_name(env) == "gym 0.9":
            raise UsageError(
                f"{env} was written when MultiDiscrete took [low, high] pairs, and this gym reads "
                f"{table.tolist()} as counts. Use the stand-in: gymport run --stand-in-gym."
            )


def _repair_generator_pickling() -> None:
    """The generator of gym 0.22 to 0.25 cannot be copied or pickled under NumPy 1.26 or 2."""
    seeding = getattr(sys.modules.get("gym.utils.seeding"), "__dict__", {})
    generator = seeding.get("RandomNumberGenerator", np.random.Generator)
    if generator is not np.random.Generator:
        copyreg.pickle(generator, reduce_generator)
