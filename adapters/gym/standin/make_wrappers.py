"""What `gym.make` does with its keywords, and the wrappers that each release put around an env."""

from collections.abc import Collection
from typing import Any

from .. import changes
from ..convention import parameters
from ..errors import Error
from ..release import building_as, had, release_of_id, since
from .checker import PassiveEnvChecker
from .compatibility import EnvCompatibility, StepAPICompatibility
from .frames import HumanRendering, RenderCollection
from .monitor import AttachedMonitor
from .wrappers import AutoResetWrapper, OrderEnforcing, TimeLimit

SERVED_BY_GYMNASIUM = "gymport.adapters.gym.make_by_id:make_served"

_OURS = ("gym.envs.", "gymport.")
_OPTIONS = (
    "apply_api_compatibility",
    "autoreset",
    "disable_env_checker",
    "max_episode_steps",
    "new_step_api",
)


def build(spec: Any, create: Any, given: Collection[str]) -> Any:
    """The wrapped env. `spec` becomes its own, and `given` names the caller's keywords in it."""
    is_ours = str(spec.entry_point).startswith(_OURS)
    for name in _OPTIONS:
        if name in given and not _goes_to_the_env(name, create, is_ours):
            value = spec.kwargs.pop(name)
            setattr(spec, name, getattr(spec, name) if value is None else value)
    if spec.new_step_api and not since("0.25"):
        raise Error("new_step_api came with gym 0.25. Run with --gym-api 0.25.")
    kwargs = dict(spec.kwargs)
    if spec.apply_api_compatibility:
        mode = kwargs.pop("render_mode", None)
        return _wrapped(EnvCompatibility(_created(spec, create, kwargs), mode), spec)
    drawing = _settle_render_mode(kwargs, create, is_ours)
    env = _wrapped(_created(spec, create, kwargs), spec)
    if drawing is not None:
        env = drawing(env)
        env.render_mode = spec.kwargs["render_mode"]
    return env


def _goes_to_the_env(name: str, create: Any, is_ours: bool) -> bool:
    """Until gym 0.24 gave `make` keywords of its own, the env got them all."""
    if since("0.24"):
        return False
    named, takes_any = parameters(create)
    return name in named or (takes_any and not is_ours and name == "max_episode_steps")


def _settle_render_mode(kwargs: dict[str, Any], create: Any, is_ours: bool) -> Any:
    """Change the mode to one that the env has, and return the wrapper that gives the one wanted."""
    wanted = kwargs.get("render_mode")
    if not isinstance(wanted, str) or not since("0.25"):
        return None
    if is_ours and not since("0.26"):  # In 0.25, a mode gave lists unless it began with single_.
        kwargs["render_mode"] = wanted.removeprefix("single_")
        return None if wanted.startswith(("single_", "human")) else RenderCollection
    metadata = getattr(create, "metadata", None)
    modes = metadata.get("render_modes", ()) if isinstance(metadata, dict) else ()
    if wanted in modes:
        return None
    if wanted.removesuffix("_list") in modes:
        kwargs["render_mode"] = wanted.removesuffix("_list")
        return RenderCollection
    pictures = [mode for mode in ("rgb_array", "rgb_array_list") if mode in modes]
    if wanted == "human" and pictures:
        kwargs["render_mode"] = pictures[0]
        return HumanRendering
    return None


def _created(spec: Any, create: Any, kwargs: dict[str, Any]) -> Any:
    with building_as(release_of_id(spec.id)):
        env = create(**kwargs)
    getattr(env, "unwrapped", env).spec = spec
    return env


def _wrapped(env: Any, spec: Any) -> Any:
    """Scripts count on the depth of this stack, as in `env.env.env`."""
    limit = spec.max_episode_steps
    if had(changes.NO_TIME_LIMIT):
        vars(env).setdefault("monitor", AttachedMonitor(env))
        return env
    if since("0.24") and not spec.disable_env_checker:
        env = PassiveEnvChecker(env)
    if since("0.25") and not since("0.26"):
        env = StepAPICompatibility(env, new_step_api=spec.new_step_api)
    if spec.order_enforce and not had(changes.BARE_ENV) and (limit is None or since("0.22")):
        env = OrderEnforcing(env)
    if limit is not None:
        env = TimeLimit(env, limit, spec.new_step_api)
    return AutoResetWrapper(env, spec.new_step_api) if spec.autoreset else env
