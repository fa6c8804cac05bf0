"""The options of `gymport run` that put another game into a retro pipeline."""

import os
import re
from collections.abc import Callable
from typing import Any

import click

_SWAP = "gymport.retro_swap"


def _game(name: str) -> str:
    """A worker may have another working directory."""
    file, colon, symbol = name.rpartition(":") if ":" in name else (name, "", "")
    if file.endswith(".py") and not os.path.isfile(file):
        raise click.BadParameter(f"There is no file {file}.")
    return f"{os.path.abspath(file)}{colon}{symbol}" if file.endswith(".py") else name


def _pairs(given: tuple[str, ...]) -> dict[str, str]:
    if wrong := [text for text in given if not re.fullmatch(r"[^=]+=.+", text, re.DOTALL)]:
        raise click.BadParameter(f"{wrong[0]!r} is not NAME=VALUE.")
    return {name.strip(): value.strip() for name, value in (x.split("=", 1) for x in given)}


def _screen(text: str) -> Any:
    if found := re.fullmatch(r"(\d{1,4})[xX](\d{1,4})", text):
        return [int(found[1]), int(found[2])]
    if text not in ("console", "own"):
        raise click.BadParameter(f"{text!r} is not console, own, or a size such as 320x224.")
    return None if text == "own" else text


def _option(flag: str, key: str, read: Callable[[Any], Any], **details: Any) -> Any:
    def keep(context: click.Context, option: click.Parameter, given: Any) -> None:
        if given:
            context.meta.setdefault(_SWAP, {})[key] = read(given)

    return click.option(flag, callback=keep, expose_value=False, **details)


_OPTIONS = [
    _option(
        "--game",
        "game",
        _game,
        metavar="NAME",
        help="Play this retro game, env id or file.py:Class wherever the script makes a game.",
    ),
    _option(
        "--console",
        "console",
        lambda name: None if name == "none" else name,
        metavar="NAME",
        help="The console whose pad your env gets, or none.  [default: that of the script's game]",
    ),
    _option(
        "--button",
        "mapping",
        _pairs,
        metavar="ACTION=BUTTONS",
        multiple=True,
        help="Put an action of your env on these buttons, as in dash=RIGHT+B.",
    ),
    _option(
        "--screen",
        "screen_size",
        _screen,
        metavar="console|own|WxH",
        help="The size of your env's screen.  [default: console, in place of a game]",
    ),
    _option(
        "--info",
        "info",
        _pairs,
        metavar="KEY=EXPRESSION",
        multiple=True,
        help="Add a key that the script reads from a game's info, as in lives=3 or x=env.column.",
    ),
]


def retro_options(command: Any) -> Any:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def retro_swap() -> dict[str, Any]:
    """What those options were given, under the names of `to_retro`'s arguments."""
    return click.get_current_context().meta.get(_SWAP, {})
