"""The ids of emulated games, which stable-retro has spelt with `-v0` since 0.9.8."""

import re

from ..hook.reading.clues.retro import CONSOLES

_GAME_ID = re.compile(rf"[^:]+-({CONSOLES})(-v\d+)?", re.IGNORECASE)


def looks_like_game(name: str) -> bool:
    return _GAME_ID.fullmatch(name) is not None


def plain_id(game: str) -> str:
    """The id without its `-v0`."""
    return game.removesuffix("-v0")


def spellings(game: str) -> list[str]:
    """The id as it was given, and then as the other releases spell it."""
    return list(dict.fromkeys([game, plain_id(game), f"{plain_id(game)}-v0"]))
