"""The changes to Stable-Baselines3. Each function gets one of its modules, once that has loaded."""

import functools
import importlib
import inspect
from collections.abc import Callable
from typing import Any

import gymnasium

from ...gym import entry_points
from ...gym.ids import find_id
from ...hook.patches import Patches
from .envs import ForSb3, Unseeded, all_layers, is_old, make_old


def around(patches: Patches, owner: Any, name: str) -> Callable[[Any], None]:
    """Replace a function by one that gets the original as its first argument."""
    original = getattr(owner, name)

    def install(replacement: Any) -> None:
        @functools.wraps(original)
        def patched(*args: Any, **kwargs: Any) -> Any:
            return replacement(original, *args, **kwargs)

        patches.replace(owner, name, patched)

    return install


def conversion(patches: Patches, module: Any) -> None:
    """SB3 passes each env through this function, and would hand an old one to Shimmy."""

    @around(patches, module, "_patch_env")
    def convert(original: Any, env: Any) -> Any:
        return ForSb3(env) if is_old(env) else original(env)


def wrappers(patches: Patches, module: Any) -> None:
    """Around an old env, `Monitor` and the Atari wrappers are old envs too."""
    for cls in vars(module).values():
        is_its_own = inspect.isclass(cls) and cls.__module__ == module.__name__
        if is_its_own and issubclass(cls, gymnasium.Wrapper):
            around(patches, cls, "__init__")(functools.partial(_wrap, cls))


def _wrap(sb3_class: type, original: Any, self: Any, env: Any, *args: Any, **kwargs: Any) -> None:
    if is_old(env):
        make_old(self, sb3_class)
        env = ForSb3(env)
    original(self, env, *args, **kwargs)


def unwrapping(patches: Patches, module: Any) -> None:
    """Without this, SB3 would miss a `Monitor` under old wrappers, and add a second."""

    @around(patches, module, "unwrap_wrapper")
    def unwrap(original: Any, env: Any, wrapper_class: type) -> Any:
        found = (layer for layer in all_layers(env) if isinstance(layer, wrapper_class))
        return original(env, wrapper_class) or next(found, None)


def checker(patches: Patches, module: Any) -> None:
    @around(patches, module, "check_env")
    def check(original: Any, env: Any, *args: Any, **kwargs: Any) -> Any:
        return original(Unseeded(env) if is_old(env) else env, *args, **kwargs)


def rendering(patches: Patches, module: Any) -> None:
    """In SB3 1, a vector env of one showed that env's own window."""

    @around(patches, module.DummyVecEnv, "render")
    def render(original: Any, self: Any, mode: str | None = None) -> Any:
        (first, *others) = self.envs
        if others or not isinstance(first, ForSb3) or first.gave_five:
            return original(self, mode)
        return first.render(mode or "human")


def hindsight_options(patches: Patches, module: Any) -> None:
    """SB3 2 always samples online, and so needs no bound on an episode's length."""

    @around(patches, module.HerReplayBuffer, "__init__")
    def make(original: Any, *args: Any, **kwargs: Any) -> None:
        kwargs.pop("max_episode_length", None)
        if kwargs.get("online_sampling"):
            del kwargs["online_sampling"]
        original(*args, **kwargs)


def evaluation_options(patches: Patches, sb3: Any) -> None:
    """SB3 1 evaluated during `learn` by itself, where SB3 2 wants an `EvalCallback`."""
    for name in "A2C", "DDPG", "DQN", "PPO", "SAC", "TD3":
        around(patches, getattr(sb3, name), "__init__")(_make_model)
        around(patches, getattr(sb3, name), "learn")(_learn)


def _make_model(
    original: Any, model: Any, *args: Any, create_eval_env: bool = False, **kwargs: Any
) -> None:
    original(model, *args, **kwargs)
    env = args[1] if len(args) > 1 else kwargs.get("env")
    if create_eval_env and isinstance(env, str):
        model.eval_env_id = env


def _learn(
    original: Any,
    model: Any,
    total_timesteps: int,
    callback: Any = None,
    *args: Any,
    eval_env: Any = None,
    eval_freq: int = -1,
    n_eval_episodes: int = 5,
    eval_log_path: str | None = None,
    **kwargs: Any,
) -> Any:
    from stable_baselines3.common import base_class, callbacks

    eval_env = eval_env or getattr(model, "eval_env_id", None)
    if eval_env is not None and eval_freq > 0:
        eval_env = model._wrap_env(base_class.maybe_make_env(eval_env, 0), model.verbose)
        if model.seed is not None:
            eval_env.seed(model.seed)
        paths: Any = {"log_path": eval_log_path, "best_model_save_path": eval_log_path}
        evaluating = callbacks.EvalCallback(
            eval_env, n_eval_episodes=n_eval_episodes, eval_freq=eval_freq, **paths
        )
        callback = [model._init_callback(callback), evaluating]
    return original(model, total_timesteps, callback, *args, **kwargs)


def ids(patches: Patches, module: Any, prefers_gym: Callable[[], bool]) -> None:
    """An id goes to `gym.make` in a program written for gym, and wherever Gymnasium lacks it."""

    def is_gyms(env: Any) -> bool:
        return isinstance(env, str) and (prefers_gym() or not _is_gymnasiums(env))

    if hasattr(module, "maybe_make_env"):

        @around(patches, module, "maybe_make_env")
        def make_one(original: Any, env: Any, *args: Any, **kwargs: Any) -> Any:
            return original(_make_in_gym(env) if is_gyms(env) else env, *args, **kwargs)

        return

    @around(patches, module, "make_vec_env")
    def make_several(original: Any, *args: Any, **kwargs: Any) -> Any:
        call = inspect.signature(original).bind(*args, **kwargs).arguments
        if is_gyms(call["env_id"]):
            call["env_id"] = functools.partial(_make_in_gym, call["env_id"])
        if call.get("wrapper_class") is not None:
            call["wrapper_class"] = functools.partial(_wrap_monitor, call["wrapper_class"])
        return original(**call)


def _is_gymnasiums(env_id: str) -> bool:
    if ":" in env_id or "-v" not in env_id:
        return True  # Gymnasium imports the module, or picks the latest version, by itself.
    if find_id(env_id) != env_id:
        return False
    return not str(gymnasium.spec(env_id).entry_point).startswith(entry_points.HOME)


def _make_in_gym(env_id: str, **kwargs: Any) -> Any:
    return importlib.import_module("gym").make(env_id, **kwargs)


def _wrap_monitor(wrapper: Any, monitor: Any, **kwargs: Any) -> Any:
    """`make_vec_env` has converted the env, but a wrapper written for gym needs the old calls."""
    is_gymnasiums = inspect.isclass(wrapper) and issubclass(wrapper, gymnasium.Wrapper)
    if isinstance(monitor.env, ForSb3) and not is_gymnasiums:
        make_old(monitor, type(monitor))
    return wrapper(monitor, **kwargs)
