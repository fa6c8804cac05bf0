"""Tells a script for gym-retro from one for stable-retro."""

import ast
import re
from collections.abc import Iterable, Iterator

from ..source import Source
from . import env_api

GYM_RETRO, STABLE_RETRO = "gym-retro", "stable-retro"
#: A pattern for the consoles' names, with which the ids of games end.
CONSOLES = (
    "32x|Arcade|Atari2600|GameBoy|GameGear|GbAdvance|GbColor|Genesis|N64|Nes|NintendoDs|PCEngine"
    "|Saturn|SCD|Sms|Snes"
)

_MAKERS = ("make", "make_retro", "RetroEnv")
_OLD_LIBRARIES = {"gym", "baselines", "stable_baselines", "retro_contest", "gym_remote"}
# Their vector envs give four results, whatever the env inside gives.
_VECTOR_LIBRARIES = {"gymnasium", "stable_baselines3", "gymport.adapters.retro"}
_VERSIONED_GAME = re.compile(rf"[^:]+-({CONSOLES})-v\d+")


def dialect_of(sources: Iterable[Source]) -> str | None:
    """The library that these files were written for, or None if nothing in them tells."""
    own = [source for source in sources if not source.module.startswith("gymport.")]
    signs = {sign for source in own for node in source.nodes for sign in _signs(node, source)}
    imported = {f"{name}." for source in own for name in source.imports}

    def imports(*libraries: str) -> bool:
        return any(name.startswith(f"{one}.") for name in imported for one in libraries)

    if signs & {env_api.FIVE, "render_mode"} or imports("stable_retro"):
        return STABLE_RETRO
    if env_api.FOUR in signs and (imports(*_OLD_LIBRARIES) or not imports(*_VECTOR_LIBRARIES)):
        return GYM_RETRO
    new = {env_api.RESET_INFO, env_api.RESET_SEED, "reset()[0]", "new id"}
    if signs & new or imports("gymnasium", "gymport.adapters.retro"):
        return STABLE_RETRO
    return GYM_RETRO if imports(*_OLD_LIBRARIES) else None


def _signs(node: ast.AST, source: Source) -> Iterator[str]:
    yield from env_api.signs_in(node, source)
    match node:
        case ast.Subscript() if env_api.takes_first_of_reset(node):
            yield "reset()[0]"
        case ast.Call(ast.Attribute(_, name) | ast.Name(name), _, keywords) if name in _MAKERS:
            yield from (str(keyword.arg) for keyword in keywords if keyword.arg == "render_mode")
        case ast.Constant(str(text)) if _VERSIONED_GAME.fullmatch(text):
            yield "new id"
