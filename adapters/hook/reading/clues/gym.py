"""The clues to gym, Gymnasium and Stable-Baselines3."""

import ast
from collections.abc import Iterator

from ..program import Program
from ..source import Source
from . import env_api
from .env_api import (
    CONVERTS,
    FIVE,
    FOUR,
    INHERITED_SEED,
    OWN_FOUR,
    OWN_SEED,
    RESET_INFO,
    RESET_SEED,
)
from .reader import Reader, Signs, drop, under

_DICT_OF_INFOS = "a dict of infos"
_MUJOCO = "Ant HalfCheetah Hopper Humanoid InvertedDoublePendulum InvertedPendulum Swimmer Walker2d"
_ATARI = "BeamRider Breakout Enduro Pong Qbert Seaquest SpaceInvaders"


def _ids(tasks: str, ending: str) -> list[str]:
    return [f"{task}{ending}" for task in tasks.split()]


def uses_gymport(program: Program) -> bool:
    """Whether it takes more from gymport than the old imports, and so was written today."""
    names = {name for source in program.sources for name in source.names}
    ours = {name for name in names if name.startswith("gymport.")}
    harmless = "legacy_imports", "restore_imports", "gymport.adapters", "gymport.adapters.imports"
    return any(not name.endswith(harmless) for name in ours)


def _signs_in(node: ast.AST, source: Source) -> Iterator[str]:
    yield from env_api.signs_in(node, source)
    match node:
        case ast.keyword("new_step_api" | "return_info" as name):
            yield f"{name}="
        case ast.Subscript(ast.Subscript(_, ast.Constant("terminal_observation")), ast.Name()):
            yield _DICT_OF_INFOS  # Indexed by env after the key, not before.


def _weigh(signs: Signs, program: Program) -> None:
    if program.uses("gymnasium", "shimmy", "pettingzoo") or uses_gymport(program):
        # It calls other envs too, so its calls and ids say nothing about its gym.
        drop(signs, *(sign for sign in signs if not sign.startswith("gym.")))
    if FIVE in signs:
        # A vector env of another library gives four results whatever the envs inside it give.
        has_vectors = program.uses("stable_baselines3") and OWN_FOUR not in signs
        if has_vectors or CONVERTS in signs:
            drop(signs, FOUR)
        elif FOUR in signs:
            drop(signs, FIVE, FOUR, RESET_INFO)
    if FOUR in signs or "return_info=" in signs:
        drop(signs, RESET_INFO)
    if OWN_SEED in signs and INHERITED_SEED not in signs:
        drop(signs, RESET_SEED)
    if "gym.vector" not in signs:
        drop(signs, "terminal_observation", "final_observation", _DICT_OF_INFOS)


GYM = Reader(
    "gym",
    firm={
        "==0.25.*": ["new_step_api="],
        ">=0.25": [FIVE],
        ">=0.26": [RESET_INFO],
        ">=0.22,<0.26": ["return_info="],
        ">=0.22": [RESET_SEED],
        "<0.26": [FOUR],
    },
    hints={
        ">=0.26": [FIVE],
        ">=0.25": ["final_observation", "CarRacing-v2"],
        "==0.24.*": [_DICT_OF_INFOS],
        ">=0.22,<0.24": ["terminal_observation"],
        ">=0.24": _ids(_MUJOCO, "-v4"),
        ">=0.21": ["Pendulum-v1"],
        ">=0.20": [
            "Blackjack-v1",
            *under("gym.wrappers", "RecordVideo NormalizeObservation NormalizeReward"),
        ],
        ">=0.19": ["FrozenLake-v1", "FrozenLake8x8-v1"],
        ">=0.15.6": _ids("BipedalWalker BipedalWalkerHardcore", "-v3"),
        ">=0.15.4": under("gym.wrappers", "RecordEpisodeStatistics RescaleAction"),
        ">=0.15": ["Taxi-v3", "gym.wrappers.FrameStack"],
        ">=0.12.6": ["gym.vector", *under("gym.wrappers", "AtariPreprocessing ClipAction")],
        ">=0.12": _ids(_MUJOCO, "-v3"),
        ">=0.9.6": ["gym.wrappers.monitoring", "gym.GoalEnv", *_ids(_MUJOCO, "-v2")],
        ">=0.9.3": ["gym.spaces.Dict"],
        ">=0.9": _ids(_ATARI, "NoFrameskip-v4") + _ids(_ATARI, "Deterministic-v4"),
        "<0.7.1": ["Taxi-v1"],
        "<0.9": _ids(_ATARI, "NoFrameskip-v3") + _ids(_ATARI, "Deterministic-v3"),
        "<0.9.5": _ids(_MUJOCO, "-v1"),
        "<0.9.6": under("gym", "monitoring benchmarks benchmark_spec scoreboard upload"),
        "<0.11": ["gym.spaces.prng"],
        "<0.15": ["Taxi-v2"],
        "<0.15.4": ["gym.wrappers.FlattenDictWrapper"],
        "<0.15.6": _ids("BipedalWalker BipedalWalkerHardcore", "-v2"),
        "<0.19": ["FrozenLake-v0", "FrozenLake8x8-v0"],
        "<0.20": ["Blackjack-v0", "NChain-v0", "Roulette-v0"],
        "<0.21": ["Pendulum-v0"],
        "<0.22": ["gym.envs.classic_control.rendering", "gym.GoalEnv"],
        "<0.23": ["gym.wrappers.Monitor"],
    },
    kinds=(*env_api.KINDS, ast.keyword),
    signs_in=_signs_in,
    weigh=_weigh,
)


def _weigh_gymnasium(signs: Signs, program: Program) -> None:
    if uses_gymport(program):
        drop(signs, "final_info", "final_observation")


GYMNASIUM = Reader(
    "gymnasium",
    hints={
        ">=1.1": ["gymnasium.vector.AutoresetMode", "final_obs"],
        ">=1": [
            *under("gymnasium", "register_envs wrappers.vector"),
            *under("gymnasium.wrappers", "FrameStackObservation GrayscaleObservation"),
            *_ids(_MUJOCO, "-v5"),
            *_ids("LunarLander LunarLanderContinuous CarRacing", "-v3"),
        ],
        "<1": [
            "final_info",
            "final_observation",
            *under("gymnasium", "vector.make experimental"),
            *under("gymnasium.wrappers", "FrameStack GrayScaleObservation AutoResetWrapper"),
            *under(
                "gymnasium.wrappers", "time_limit normalize frame_stack record_video monitoring"
            ),
            *_ids("LunarLander LunarLanderContinuous CarRacing", "-v2"),
        ],
    },
    weigh=_weigh_gymnasium,
)

_ONLY_OLD_GYM = "gym, and not Gymnasium"


def _weigh_sb3(signs: Signs, program: Program) -> None:
    if "gym" in signs and not ({"gymnasium", FIVE} & signs.keys() or uses_gymport(program)):
        signs[_ONLY_OLD_GYM] = signs["gym"]


SB3 = Reader("stable-baselines3", hints={"<2": [_ONLY_OLD_GYM]}, weigh=_weigh_sb3)
