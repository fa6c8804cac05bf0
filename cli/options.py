"""Flags that mean the same in every command."""

import ast
import contextlib
import functools
import json
import os
import sys
from collections.abc import Callable
from typing import Any

import click

# The context's object when the process ends with the command.
OWN_PROCESS = "own process"

_RESULT_STREAM = "gymport.result_stream"
_WORDS = {"true": True, "false": False, "none": None, "null": None}


def _parse_value(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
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


def seed_option(command: Callable[..., Any]) -> Callable[..., Any]:
    """`--seed`. It also reaches `np.random` and `random`, which many envs and policies use."""

    @click.option(
        "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="The random seed."
    )
    @functools.wraps(command)
    def seeded(*, seed: int, **options: Any) -> Any:
        from gymport.adapters.common.streams import PrivateStreams

        # An rllab env gets these generators with the seed itself, and a policy must not copy it.
        with PrivateStreams(seed + 2**32):
            return command(seed=seed, **options)

    return seeded


def json_option(command: Callable[..., Any]) -> Callable[..., Any]:
    """`--json`. Standard output is kept for `echo_json`, and other prints go to standard error."""

    @click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
    @functools.wraps(command)
    def reserving(*, as_json: bool, **options: Any) -> Any:
        if as_json:
            reserve_stdout()
        return command(as_json=as_json, **options)

    return reserving


def reserve_stdout() -> None:
    """Keep standard output for `echo_result`."""
    context = click.get_current_context()
    context.meta[_RESULT_STREAM] = sys.stdout
    if context.obj == OWN_PROCESS:
        # Simulators print from C, whose buffer may empty only at exit, so this is never undone.
        context.meta[_RESULT_STREAM] = context.with_resource(os.fdopen(os.dup(1), "w"))
        os.dup2(2, 1)
    context.with_resource(contextlib.redirect_stdout(sys.stderr))


def echo_result(text: str) -> None:
    click.echo(text, file=click.get_current_context().meta.get(_RESULT_STREAM), nl=False)


def echo_json(result: Any) -> None:
    """What JSON has no word for, such as a set or infinity among the settings, becomes text."""
    plain = json.loads(json.dumps(result, default=repr), parse_constant=str)
    echo_result(json.dumps(plain, indent=2) + "\n")
