"""Flags that mean the same in every command."""

import ast
import json
from typing import Any

import click

_WORDS = {"true": True, "false": False, "none": None, "null": None}


def _parse_value(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return _WORDS.get(text.lower(), text)


def parse_pairs(
    context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, Any]:
    """The callback of a repeatable KEY=VALUE flag. A value is a Python literal, or else text."""
    settings = {}
    for pair in pairs:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not key or not equals:
            raise click.BadParameter(f"{pair!r} is not of the form KEY=VALUE.")
        settings[key] = _parse_value(value)
    return settings


env_option = click.option(
    "--env",
    "env_settings",
    metavar="KEY=VALUE",
    multiple=True,
    callback=parse_pairs,
    help="An argument for the env. Repeat it for more.",
)
seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="The random seed."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def echo_json(result: Any) -> None:
    click.echo(json.dumps(result, indent=2, allow_nan=False))
