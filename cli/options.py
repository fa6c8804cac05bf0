"""Flags that mean the same in every command."""

import ast
import contextlib
import functools
import json
import os
import re
import sys
from collections.abc import Callable
from typing import Any

import click

# The context's object when the process ends with the command.
OWN_PROCESS = "own process"

_RESULT_STREAM = "gymport.result_stream"
_FROM_HOME = re.compile(r"((?:[\w-]+=)*)(~.*)")
_WORDS = {"true": True, "false": False, "none": None, "null": None}


def with_home_folders(arguments: list[str]) -> list[str]:
    """Expands the `~` that a shell leaves alone, as in --out=~/runs or in quotes."""
    if arguments[:1] == ["run"]:  # What follows the script is the script's business.
        ends = (i for i, word in enumerate(arguments) if word.endswith(".py") or word == "-m")
        end = next(ends, 0) + 1
    else:
        end = len(arguments)
    return [*map(_with_home_folder, arguments[:end]), *arguments[end:]]


def _with_home_folder(argument: str) -> str:
    found = _FROM_HOME.fullmatch(argument)
    if found is None or os.path.lexists(found[2]):
        return argument
    return found[1] + os.path.expanduser(found[2])


class _BareWords(ast.NodeTransformer):
    """A shell takes the quotes off the words in `[[64, "relu"]]`."""

    def visit_Name(self, node: ast.Name) -> ast.Constant:
        return ast.Constant(_WORDS.get(node.id.lower(), node.id))


def parse_value(text: str) -> Any:
    """A Python literal, in which words need no quotes, or else the text."""
    try:
        return ast.literal_eval(_BareWords().visit(ast.parse(text, mode="eval")))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text


def split_pairs(pairs: tuple[str, ...]) -> dict[str, str]:
    settings = {}
    for pair in pairs:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not key or not equals:
            raise click.BadParameter(f"{pair!r} is not of the form KEY=VALUE.")
        settings[key] = value
    return settings


def parse_pairs(
    context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, Any]:
    """The callback of a repeatable KEY=VALUE flag. A value is a Python literal, or else text."""
    return {key: parse_value(text) for key, text in split_pairs(pairs).items()}


env_option = click.option(
    "--env",
    "env_settings",
    metavar="KEY=VALUE",
    multiple=True,
    callback=parse_pairs,
    help="An argument for the env. Repeat it for more.",
)


def _ppo_settings(
    context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, Any]:
    from gymport.agents.ppo.config_file import MAYBE_THOUSANDS, plain_settings

    texts = split_pairs(pairs)
    return plain_settings(
        {key: x if MAYBE_THOUSANDS.fullmatch(x) else parse_value(x) for key, x in texts.items()}
    )


def ppo_option(name: str, help: str = "A PPO setting. Repeat it for more.") -> Callable[..., Any]:
    """`--set`, whose settings reach the command as `name`, read as those of a config file are."""
    return click.option(
        "--set", name, metavar="KEY=VALUE", multiple=True, callback=_ppo_settings, help=help
    )


def seed_option(command: Callable[..., Any]) -> Callable[..., Any]:
    """`--seed`. It also reaches `np.random` and `random`, which many envs and policies use."""

    @click.option(
        "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="The random seed."
    )
    @functools.wraps(command)
    def seeded(*, seed: int, **options: Any) -> Any:
        from gymport.common.streams import PrivateStreams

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
