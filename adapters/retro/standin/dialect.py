"""Tells a script for gym-retro from one for stable-retro, by reading it."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence

from ...legacy.program import Source
from ..ids import is_versioned_game

GYM_RETRO, STABLE_RETRO = "gym-retro", "stable-retro"

# Models have a step() too. A call counts if its receiver is named like an env, or if its results
# are named like an env's: `obs, r, done, info` or `obs, info`.
_ENV_NAME = re.compile("env|game|emu|retro|super", re.IGNORECASE)
_ENV_RESULTS = re.compile(r"\S+ (_|_*r\w*)( \S+)+ (_|_*i\w*)|\S+ _*info")
_UNPACKINGS = {("step", 4): "four results", ("step", 5): "five results", ("reset", 2): "new reset"}
_MAKERS = ("make", "make_retro", "RetroEnv")
_OLD_LIBRARIES = {"gym", "baselines", "stable_baselines", "retro_contest"}
# Their vector envs give four results, whatever the env inside gives.
_VECTOR_LIBRARIES = {"gymnasium", "stable_baselines3", "gymport.adapters.retro"}


def dialect_of(sources: Iterable[Source]) -> str | None:
    """The library that these files were written for, or None if nothing in them tells."""
    own = [source for source in sources if not source.module.startswith("gymport.")]
    signs = {sign for source in own for node in source.nodes for sign in _signs(node)}
    imported = {f"{name}." for source in own for name in source.imports}

    def imports(*libraries: str) -> bool:
        return any(name.startswith(f"{one}.") for name in imported for one in libraries)

    if signs & {"five results", "render_mode"} or imports("stable_retro"):
        return STABLE_RETRO
    if "four results" in signs and (imports(*_OLD_LIBRARIES) or not imports(*_VECTOR_LIBRARIES)):
        return GYM_RETRO
    if signs & {"new reset", "new id"} or imports("gymnasium", "gymport.adapters.retro"):
        return STABLE_RETRO
    return GYM_RETRO if imports(*_OLD_LIBRARIES) else None


def _signs(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Assign(targets=[ast.Tuple(names) | ast.List(names)], value=call):
            if not any(isinstance(name, ast.Starred) for name in names):
                yield _UNPACKINGS.get((_env_method(call, names), len(names)), "")
        case ast.Subscript(value=call, slice=ast.Constant(4)) if _env_method(call) == "step":
            yield "five results"
        case ast.Subscript(value=call, slice=ast.Constant(0)) if _env_method(call) == "reset":
            yield "new reset"
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(name), keywords=keywords):
            given = {keyword.arg for keyword in keywords}
            if name in _MAKERS and "render_mode" in given:
                yield "render_mode"
            if _env_method(node) == "reset" and "seed" in given:
                yield "new reset"
        case ast.Constant(str(text)) if is_versioned_game(text):
            yield "new id"


def _env_method(node: ast.AST, results: Sequence[ast.AST] = ()) -> str:
    """The method's name, if this is a call on what looks like an env."""
    match node:
        case ast.Call(func=ast.Attribute(receiver, name)) if name in ("step", "reset"):
            named = " ".join(map(ast.unparse, results))
            if _ENV_NAME.search(ast.unparse(receiver)) or _ENV_RESULTS.fullmatch(named):
                return name
    return ""
