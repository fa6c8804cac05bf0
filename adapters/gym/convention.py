"""Works out how an old env wants to be called, from its methods' signatures. Nothing is run."""

import functools
import inspect
from typing import Any

import gymnasium

from .env_source import is_helper
from .reseeding import seed_method
from .wrapper_stack import ADDED_BY_MAKE, layers, own_method

# gym's wrappers whose reset() returns whatever the env under them returned.
_TRANSPARENT = ("Wrapper", "RewardWrapper", "ActionWrapper", *ADDED_BY_MAKE)


def api_name(env: Any) -> str:
    """The last release of gym with this env's convention."""
    innermost = layers(env)[-1]
    if hasattr(type(innermost), "_gym_api"):
        return f"gym {innermost._gym_api}"
    if own_method(innermost, "_step") and not own_method(innermost, "step"):
        return "gym 0.9"
    arguments = reset_arguments(env)
    if "seed" not in arguments:
        return "gym 0.21"
    return "gym 0.25" if "return_info" in parameters(innermost.reset)[0] else "gym 0.26"


def reset_arguments(env: Any) -> set[str]:
    """Which of `seed`, `options` and `return_info` can be given to reset()."""
    wanted = {"seed", "options", "return_info"}
    for layer in layers(env):
        method = own_method(layer, "reset") or own_method(layer, "_reset") or layer.reset
        named, takes_any = parameters(method)
        if "seed" in named or not takes_any:
            return wanted & (named | {"options"} if takes_any else named)
        if not _passes_info_on(method):
            wanted.discard("return_info")
    # The env itself takes any keyword, and may well drop them: its seed() is the surer way.
    return {"options"} if seed_method(env) else {"seed", "options"}


def split_reset_result(result: Any, space: gymnasium.Space) -> tuple[Any, dict[str, Any]]:
    """The observation and the info, also where the observation is itself a pair."""
    if not (isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)):
        return result, {}
    if isinstance(space, gymnasium.spaces.Tuple) and len(space) == 2:
        last = space[1]
        if isinstance(last, gymnasium.spaces.Dict) and last.spaces.keys() == result[1].keys():
            return result, {}
    return result


def fixed_render_mode(env: Any) -> str | None:
    """The mode that the env was made with. In envs older than that idea, the name means nothing."""
    mode = getattr(env, "render_mode", None)
    return mode if isinstance(mode, str) and "seed" in reset_arguments(env) else None


def render_takes_mode(env: Any) -> bool:
    for layer in layers(env):
        method = own_method(layer, "render") or own_method(layer, "_render")
        if method is None:
            continue
        named, takes_any = parameters(method)
        if "mode" in named or not takes_any:
            return "mode" in named
    return getattr(env, "render_mode", None) is None


def publish_underscore_methods(env: Any) -> None:
    """Give `_step` and its kin their public names, as gym did until 0.9.4 and `make` until 0.19."""
    stack = layers(env)
    for layer in stack:
        if any("_step" in vars(cls) and cls.__name__ == "Env" for cls in type(layer).__mro__):
            continue  # Its base class does so.
        names = ["step", "reset", "seed"]
        if layer is not stack[-1]:
            names += ["observation", "reward", "action"]
            if own_method(layer, "step") or own_method(layer, "reset"):
                names = [name for name in names if not is_helper(type(layer), f"_{name}")]
        for name in (*names, "render", "close"):
            method = own_method(layer, f"_{name}")
            taken = own_method(layer, name) or not callable(getattr(layer, name, method))
            if method and not taken:
                function = getattr(type(layer), f"_{name}")
                always_given = {"close": False} if "close" in parameters(method)[0] else {}
                setattr(layer, name, functools.partial(function, layer, **always_given))


def parameters(method: Any) -> tuple[set[str], bool]:
    """The names of a method's parameters, and whether it also takes any keyword."""
    found = inspect.signature(method).parameters.values()
    return {p.name for p in found}, any(p.kind is p.VAR_KEYWORD for p in found)


def _passes_info_on(reset: Any) -> bool:
    """A wrapper written before `return_info` would take the pair for an observation."""
    owner = getattr(reset, "__qualname__", "").partition(".")[0]
    constants = getattr(getattr(reset, "__code__", None), "co_consts", ())
    return owner in _TRANSPARENT or "return_info" in constants
