"""The ids of emulated games, which stable-retro has spelt with `-v0` since 0.9.8."""

import re

_SYSTEMS = (
    "32x|Arcade|Atari2600|GameBoy|GameGear|GbAdvance|GbColor|Genesis|N64|Nes|NintendoDs|PCEngine"
    "|Saturn|SCD|Sms|Snes"
)
_GAME_ID = re.compile(rf"[^:]+-({_SYSTEMS})(-v\d+)?", re.IGNORECASE)


def looks_like_game(name: str) -> bool:
    return _GAME_ID.fullmatch(name) is not None


def plain_id(game: str) -> str:
    """The id without its `-v0`."""
    return game.removesuffix("-v0")


def spellings(game: str) -> list[str]:
    """The id as it was given, and then as the other releases spell it."""
    return list(dict.fromkeys([game, plain_id(game), f"{plain_id(game)}-v0"]))
