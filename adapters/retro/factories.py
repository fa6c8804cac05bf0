"""The ways into a pipeline: plain keywords, or the `args` namespace of a training script."""

import os
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import gymnasium

from gymport.common.arguments import one_of, whole_number
from gymport.common.errors import UsageError, require
from gymport.envs.window import open_display

from .discretizer import Combo
from .frameskip import FRAME_SKIP
from .games import Game, GameName, button_names
from .pipeline.assembly import POLICIES, Pipeline
from .registry import Reward

if TYPE_CHECKING:
    from stable_baselines3.common.vec_env import VecEnv

    from .pipeline.parallel import RetroParallelEnv
    from .pipeline.vec_env import RetroVecEnv

MAX_ENVS = 512
STICKPROB = 0.25


def make_vec_env(
    game: GameName,
    num_envs: int = 1,
    *,
    state: Any = None,
    num_players: int = 1,
    policy: str = "CnnPolicy",
    frame_skip: int = FRAME_SKIP,
    stickprob: float = STICKPROB,
    frame_stack: int = 4,
    clip_rewards: bool = True,
    reward: str | Reward | None = None,
    combos: Sequence[Combo] | None = None,
    wrapper: Callable[[gymnasium.Env], gymnasium.Env] | None = None,
    max_episode_steps: int | None = None,
    monitor_dir: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    **settings: Any,
) -> "RetroVecEnv":
    """`num_envs` consoles in worker processes, ready for SB3's `CnnPolicy` or `MlpPolicy`.

    `reward` is a registered name or a function, `combos` goes to `ButtonDiscretizer`, and `wrapper`
    wraps each console inside the skip. Other keywords go to stable-retro or to the env.
    """
    num_envs = whole_number("num_envs", num_envs, 1, MAX_ENVS)
    seed = None if seed is None else whole_number("seed", seed, 0, 2**64)
    found = Game.find(game, state, num_players, settings)
    found = found.replace(max_episode_steps=max_episode_steps)
    stages = (one_of("policy", policy, POLICIES), frame_skip, stickprob, frame_stack, clip_rewards)
    pipeline = Pipeline(found, *stages, reward, combos, wrapper)
    require("stable_baselines3", "retro")
    from .pipeline.vec_env import RetroVecEnv

    env = RetroVecEnv(pipeline, num_envs, monitor_dir)
    if seed is not None:
        env.seed(seed)
        env.action_space.seed(seed)
    return env


def make_parallel_env(
    game: GameName,
    *,
    state: Any = None,
    policy: str | None = None,
    frame_skip: int = 1,
    stickprob: float = 0,
    frame_stack: int = 4,
    clip_rewards: bool = False,
    reward: str | Reward | None = None,
    combos: Sequence[Combo] | None = None,
    max_episode_steps: int | None = None,
    render_mode: str = "rgb_array",
    **settings: Any,
) -> "RetroParallelEnv":
    """A two-player game for PettingZoo, with agents "player_1" and "player_2".

    The keywords are those of `make_vec_env`, but every stage is off until you ask for it.
    """
    require("pettingzoo", "pettingzoo")
    from .pipeline.parallel import RetroParallelEnv

    found = Game.find(game, state, 2, settings)
    found = found.replace(max_episode_steps=max_episode_steps, render_mode=render_mode)
    stages = (policy, frame_skip, stickprob, frame_stack, clip_rewards)
    return RetroParallelEnv(Pipeline(found, *stages, reward, combos))


def _game_of(args: Any) -> GameName:
    if not hasattr(args, "env"):
        raise UsageError("args needs the game's id in args.env. make_vec_env takes plain keywords.")
    return args.env


def _from_args(
    args: Any, num_envs: int, sticky: bool, skip: bool, **keywords: Any
) -> "RetroVecEnv":
    is_mlp = getattr(args, "nn", None) == "MlpPolicy"
    reward = getattr(args, "rf", None)
    if reward and not is_mlp:
        warnings.warn(
            f"args.rf applies only to MlpPolicy, so the game's own reward is used, not {reward!r}. "
            "make_vec_env(reward=...) applies one to any policy.",
            stacklevel=3,
        )
    return make_vec_env(
        _game_of(args),
        num_envs,
        policy="MlpPolicy" if is_mlp else "CnnPolicy",
        frame_skip=FRAME_SKIP if skip else 1,
        stickprob=STICKPROB if sticky and skip else -1,
        reward=reward if is_mlp else None,
        seed=0,
        **keywords,
    )


def init_env(
    output_path: str | os.PathLike[str] | None,
    num_env: int,
    state: Any,
    num_players: int,
    args: Any,
    use_sticky_action: bool = True,
    use_display: bool = False,
    use_frame_skip: bool = True,
) -> "VecEnv":
    """`make_vec_env` with seed 0 for `args.env` and `args.nn`. An MLP's reward is `args.rf`."""
    if use_display:
        open_display()  # Without a screen, fail before any log is replaced.
    keywords = {"state": state, "num_players": num_players, "monitor_dir": output_path}
    env = _from_args(args, num_env, use_sticky_action, use_frame_skip, **keywords)
    if not use_display:
        return env
    from .display.displays import TrainingDisplay

    return TrainingDisplay(env, getattr(args, "nn", None))


def get_button_names(args: Any) -> list[Any]:
    """The buttons of one pad of `args.env`. It needs no emulator."""
    return button_names(Game.find(_game_of(args), None, getattr(args, "num_players", 1), {}))


def init_play_env(
    args: Any,
    num_players: int,
    is_pvp_display: bool = False,
    need_display: bool = True,
    use_frame_skip: bool = True,
) -> "VecEnv":
    """One console without sticky actions, in a window that runs at the game's own speed."""
    if need_display:
        if is_pvp_display and num_players != 2:
            raise UsageError("The player-versus-player display needs num_players=2.")
        open_display()
    state = getattr(args, "state", None)
    env = _from_args(args, 1, False, use_frame_skip, state=state, num_players=num_players)
    if not need_display:
        return env
    from .display.displays import SinglePlayerDisplay, VersusDisplay

    first, second = getattr(args, "model1_desc", None), getattr(args, "model2_desc", None)
    return VersusDisplay(env, first, second) if is_pvp_display else SinglePlayerDisplay(env, first)
