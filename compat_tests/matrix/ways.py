"""The ways that an env takes besides those of `gymport check`, and those known to be closed."""

import importlib.util
from collections.abc import Callable
from typing import NamedTuple

import gymnasium
import numpy as np

from gymport.adapters import to_gym, to_gymnasium, to_rllab
from gymport.adapters.conformance.drivers import Driver, OldGymDriver, Outcome
from gymport.adapters.conformance.routes import ThroughRetro, ThroughRllab
from gymport.adapters.gym import register_in_gym
from gymport.adapters.gym.installed_gym import host_gym
from gymport.adapters.rllab.api.base import ProxyEnv
from gymport.envs.platoon.settings import GAME_IDS
from gymport.envs.registry import core_ids


def core_env(id, render_mode=None):
    return gymnasium.make(id, render_mode=render_mode)


def defenders_seat(id):
    from gymport.adapters.pettingzoo import seat

    return seat(id, "defender")


# An adapter undoes another one directly inside it. A wrapper in between makes both do their work.
def as_old_gym(env):
    return host_gym().Wrapper(to_gym(env))


def as_rllab(env):
    return ProxyEnv(to_rllab(env))


def made_by_gym(id):
    register_in_gym()
    return OldGymDriver(host_gym().make(id))


class AsDefender(Driver):
    """Plays the two-player game, with the attacks that the one-player env draws for itself."""

    def __init__(self, id):
        from gymport.adapters.pettingzoo import platoon

        super().__init__(platoon.parallel_env(id))
        self.single = core_env(id)

    def _reset(self, seed):
        from gymport.adapters.pettingzoo.eras import reset_parallel

        self.single.reset(seed=seed)
        return Outcome(reset_parallel(self.env, seed, None)[0]["defender"])

    def _step(self, action):
        self.single.step(action)
        target = max(self.single.unwrapped.last_target, 0)
        results = self.env.step({"defender": action, "attacker": target})
        return Outcome(*(by_agent["defender"] for by_agent in results[:4]))


class InSb3(Driver):
    """A VecEnv of one env, which resets itself."""

    def __init__(self, id):
        from gymport.adapters.sb3 import make_vec_env

        super().__init__(make_vec_env(id))

    def _reset(self, seed):
        if seed is not None:
            self.env.seed(seed)
            self.shown = _only_row(self.env.reset())
        return Outcome(self.shown)

    def _step(self, action):
        observations, rewards, dones, (info,) = self.env.step(np.array([action]))
        self.shown = _only_row(observations)
        result = info.get("terminal_observation", self.shown), rewards[0], dones[0], info
        return self._from_four(result)._replace(info=None)


def _only_row(batch):
    return {key: part[0] for key, part in batch.items()} if isinstance(batch, dict) else batch[0]


class Way(NamedTuple):
    """`drive(id)` must give the trajectory of `start(id)`, with rewards of the type `reward`.

    The reset of rllab and of gym 0.21 has no info, so none comes back from there.
    """

    drive: Callable
    needs: str = "gymnasium"
    start: Callable = core_env
    reward: type = float
    has_reset_info: bool = True

    @property
    def is_open(self):
        return importlib.util.find_spec(self.needs) is not None

    def carried(self, moment):
        outcome = moment.outcome
        info = outcome.info if moment.place.step or self.has_reset_info else None
        return moment._replace(
            outcome=outcome._replace(reward=self.reward(outcome.reward), info=info)
        )


WAYS = {
    "gym.make": Way(made_by_gym, "gym"),
    "PettingZoo": Way(AsDefender, "pettingzoo"),
    "SB3": Way(InSb3, "stable_baselines3", reward=np.float32),
    "gym and back": Way(
        lambda id: Driver(to_gymnasium(as_old_gym(core_env(id)))), has_reset_info=False
    ),
    "rllab and back": Way(
        lambda id: Driver(to_gymnasium(as_rllab(core_env(id)))), has_reset_info=False
    ),
    "gym to rllab": Way(lambda id: ThroughRllab(to_gymnasium(as_old_gym(core_env(id))))),
    "rllab to retro": Way(
        lambda id: ThroughRetro(to_gymnasium(as_rllab(core_env(id, "rgb_array")), "rgb_array")),
        has_reset_info=False,
    ),
    "seat to gym": Way(
        lambda id: OldGymDriver(to_gym(defenders_seat(id))), "pettingzoo", defenders_seat
    ),
}

# The columns that `gymport check` fills: its rows on the env itself, and one for each adapter.
OWN_CHECKS = "env checks"
CHECK_ROUTES = {
    "gym 0.21": "to_gym_0.21",
    "gym 0.26": "to_gym_0.26",
    "rllab": "to_rllab",
    "retro": "to_retro",
}


class ExpectedFailure(NamedTuple):
    ways: list[str]
    ids: list[str]
    symptom: str  # A regular expression for all that may go wrong.
    reason: str


EXPECTED_FAILURES = [
    ExpectedFailure(
        [OWN_CHECKS],
        ["CloudArena-v0"],
        r"seeding: [^\n]*A used env plays differently[^\n]*",
        "Its steps draw from a running counter, as the original's do, so a used env does not "
        "repeat a seed. CloudArena-v1 does.",
    ),
    ExpectedFailure(
        ["PettingZoo", "seat to gym"],
        [id for id in core_ids() if id not in GAME_IDS],
        r".*UsageError: .*(no attacker|Unknown).*",
        "They have one player, so the game refuses them.",
    ),
    ExpectedFailure(
        ["SB3"],
        ["CloudArena-v0"],
        r".*UsageError: .*no native vector env.*",
        "It has no native vector env. SB3's own `make_vec_env` takes it.",
    ),
]


def expected_failure(way, id):
    return next((one for one in EXPECTED_FAILURES if way in one.ways and id in one.ids), None)
