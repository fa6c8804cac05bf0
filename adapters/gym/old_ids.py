"""The ids that keep their era: gymport has each one's old class, whatever Gymnasium has now."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

_STAND_IN = f"{__package__}.standin"
NO_MODEL = (
    "Gymnasium ships no model for Striker or Thrower. Install gym 0.21, whose own classes run on "
    "gymport's mujoco_py."
)


@dataclass(frozen=True)
class OldId:
    """Has the fields of gym's spec. `entry_point` names the class without the name `gym`."""

    id: str
    entry_point: str
    gym_entry_point: str  # As gym spelt it, since programs tell an env's family by this.
    max_episode_steps: int
    reward_threshold: float | None = None
    kwargs: dict[str, Any] = field(default_factory=dict)
    nondeterministic: bool = False

    @property
    def timestep_limit(self) -> int:
        return self.max_episode_steps


# Each task's limit and threshold, and the module of its -v3 if it had one.
_MUJOCO = {
    "Ant": (1000, 6000.0, "ant_v3"),
    "HalfCheetah": (1000, 4800.0, "half_cheetah_v3"),
    "Hopper": (1000, 3800.0, "hopper_v3"),
    "Humanoid": (1000, None, "humanoid_v3"),
    "HumanoidStandup": (1000, None, None),
    "InvertedDoublePendulum": (1000, 9100.0, None),
    "InvertedPendulum": (1000, 950.0, None),
    "Pusher": (100, 0.0, None),
    "Reacher": (50, -3.75, None),
    "Swimmer": (1000, 360.0, "swimmer_v3"),
    "Walker2d": (1000, None, "walker2d_v3"),
}
_GAMES = """
    adventure air_raid alien amidar assault asterix asteroids atlantis bank_heist battle_zone
    beam_rider berzerk bowling boxing breakout carnival centipede chopper_command crazy_climber
    defender demon_attack double_dunk elevator_action enduro fishing_derby freeway frostbite gopher
    gravitar hero ice_hockey jamesbond journey_escape kangaroo krull kung_fu_master
    montezuma_revenge ms_pacman name_this_game phoenix pitfall pong pooyan private_eye qbert
    riverraid road_runner robotank seaquest skiing solaris space_invaders star_gunner tennis
    time_pilot tutankham up_n_down venture video_pinball wizard_of_wor yars_revenge zaxxon
"""


def _stock() -> Iterator[OldId]:
    for env_id, family, name, limit, threshold in (
        ("BipedalWalker-v2", "box2d", "BipedalWalker", 1600, 300),
        ("BipedalWalkerHardcore-v2", "box2d", "BipedalWalkerHardcore", 2000, 300),
        ("LunarLander-v2", "box2d", "LunarLander", 1000, 200),
        ("LunarLanderContinuous-v2", "box2d", "LunarLanderContinuous", 1000, 200),
        ("CarRacing-v2", "box2d", "CarRacing", 1000, 900),
        ("Pendulum-v0", "classic_control", "PendulumEnv", 200, None),
        ("Taxi-v1", "toy_text", "TaxiEnv", 200, 9.7),
        ("Taxi-v2", "toy_text", "TaxiEnv", 200, 8),
    ):
        ours, gyms = f"{_STAND_IN}.builtin:{name}", f"gym.envs.{family}:{name}"
        yield OldId(env_id, ours, gyms, limit, threshold)


def _mujoco() -> Iterator[OldId]:
    for task, (limit, threshold, v3_module) in _MUJOCO.items():
        name = f"{task}Env"
        classes = {
            0 if task == "Pusher" else 1: (f"v1:{name}", f":v1.{name}"),
            2: (f"v2:{name}", f":{name}"),
        }
        if v3_module:
            classes[3] = (f"v3:{name}", f".{v3_module}:{name}")
        for version, (ours, gyms) in classes.items():
            entry_points = f"{_STAND_IN}.mujoco.{ours}", f"gym.envs.mujoco{gyms}"
            yield OldId(f"{task}-v{version}", *entry_points, limit, threshold)


def _atari() -> Iterator[OldId]:
    entry_points = f"{_STAND_IN}.atari:AtariEnv", "gym.envs.atari:AtariEnv"
    for game in _GAMES.split():
        name = game.title().replace("_", "")
        skip = 3 if game == "space_invaders" else 4  # At 4, its lasers would be invisible.
        for suffix, obs_type in ("", "image"), ("-ram", "ram"):
            varies = (game, obs_type) == ("elevator_action", "ram")
            for version in 0, 3, 4:
                base: dict[str, Any] = {"game": game, "obs_type": obs_type}
                if version == 0:
                    base["repeat_action_probability"] = 0.25
                for kind, limit, kwargs in (
                    ("", 10_000 if version == 0 else 100_000, base),
                    ("Deterministic", 100_000, {**base, "frameskip": skip}),
                    ("NoFrameskip", skip * 100_000, {**base, "frameskip": 1}),
                ):
                    env_id = f"{name}{suffix}{kind}-v{version}"
                    yield OldId(env_id, *entry_points, limit, None, kwargs, varies)


OLD_IDS = {old.id: old for old in (*_stock(), *_mujoco(), *_atari())}
