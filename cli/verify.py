"""`gymport verify`."""

import os
import sys
from pathlib import Path
from typing import Any

import click
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from gymport.adapters.verification.recording import MAX_STEPS, load
from gymport.common.arguments import real_number

from .options import echo_json, json_option, split_pairs
from .pins import pin_option

_FILE = click.Path(dir_okay=False, path_type=Path)
_OF_THE_ORIGINAL = "python", "added", "clones", "save", "build_only"


def _requirements(context: click.Context, option: click.Parameter, given: list[str]) -> Any:
    try:
        return list(map(Requirement, given))
    except InvalidRequirement:
        raise click.BadParameter(
            "give a requirement as pip takes it, such as h5py==2.10."
        ) from None


def _clones(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    pairs = split_pairs(given)
    for path in pairs.values():
        if not os.path.isdir(path):
            raise click.BadParameter(f"there is no folder {path}.")
    return {canonicalize_name(name): Path(path).resolve() for name, path in pairs.items()}


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("-m", "as_module", is_flag=True, help="SCRIPT is a module's name, as in python -m.")
@pin_option(
    help="A release that the program was written for.  [default: read from the project]",
)
@click.option(
    "--set", "assignments", metavar="NAME=VALUE", multiple=True, help="Change a setting, as in run."
)
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), help="Take the place of the program's own seeds."
)
@click.option(
    "--steps",
    type=click.IntRange(1, MAX_STEPS),
    help="How many env steps to compare.  [default: until past the first update]",
)
@click.option(
    "--tolerance",
    type=float,
    default=1e-3,
    show_default=True,
    help="The largest difference, as a share of a number's largest size in the original.",
)
@click.option(
    "--timeout",
    "patience",
    metavar="SECONDS",
    type=click.IntRange(min=1),
    default=600,
    show_default=True,
    help="How long to wait for a step.",
)
@click.option("--rllab", metavar="auto|builtin|PATH", help="Which rllab to use, as in run.")
@click.option(
    "--python",
    type=click.Path(path_type=Path),
    help="An environment that has the original stack.  [default: build one]",
)
@click.option(
    "--with",
    "added",
    metavar="PACKAGE",
    multiple=True,
    callback=_requirements,
    help="Add a requirement to the original stack.",
)
@click.option(
    "--source",
    "clones",
    metavar="NAME=PATH",
    multiple=True,
    callback=_clones,
    help="Install a package of the original stack from a local clone.",
)
@click.option("--build-only", is_flag=True, help="Build the original stack, and print its Python.")
@click.option("--clear-cache", is_flag=True, help="Delete the stacks that have been built.")
@click.option("--save", type=_FILE, help="Keep the original's steps in this file.")
@click.option("--against", type=_FILE, help="Compare with a saved file, and run no original.")
@json_option
@click.argument("script", required=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(
    script: str | None,
    arguments: tuple[str, ...],
    as_module: bool,
    pins: dict[str, str],
    assignments: tuple[str, ...],
    rllab: str | None,
    clear_cache: bool,
    as_json: bool,
    **given: Any,
) -> int:
    """Check that a program takes the same steps as on its original stack.

    Everything after SCRIPT goes to the script. The exit status is 0 only if the steps agree.

    \b
    Examples:
      gymport verify train.py --env CartPole-v0
      gymport verify --save train.steps train.py
      gymport verify --against train.steps train.py
    """
    from gymport.adapters.verification import stacks, verify
    from gymport.adapters.verification.subject import Subject

    if clear_cache:
        click.echo(f"Deleted {stacks.clear_cache()}", err=True)
        if script is None:
            return 0
    _check(script, as_module, given)
    if given["against"]:
        given["against"] = load(given["against"])
    clone = given["clones"].pop("rllab", None)
    subject = Subject(str(script), arguments, as_module, pins, assignments, rllab, clone)
    is_building = given.pop("build_only")
    options = verify.Options(**given)
    if is_building:
        built = verify.original_stack(subject, options)
        for note in built.notes:
            click.echo(note, err=True)
        result, lines = {"python": str(built.python), "notes": built.notes}, [str(built.python)]
    else:
        verdict = verify.verify(subject, options)
        result, lines = verdict.to_dict(), list(verdict.lines())
    if as_json:
        echo_json({"format_version": 1, **result})
    else:
        click.echo("\n".join(lines))
    return 0 if is_building or result["outcome"] == "agree" else 1


def _check(script: str | None, as_module: bool, given: dict[str, Any]) -> None:
    if sys.platform == "win32":
        raise click.UsageError("verify runs on Linux and macOS. On Windows, use WSL.")
    if script is None:
        raise click.UsageError("Name the script or notebook to verify.")
    if not as_module and not Path(script).is_file():
        raise click.UsageError(f"There is no file {script}. Give the path of a script or notebook.")
    real_number("--tolerance", given["tolerance"], 0)
    if given["against"] and (given["seed"] is not None or any(map(given.get, _OF_THE_ORIGINAL))):
        raise click.UsageError(
            "--against takes the original and its seed from the file. Leave out --seed, --save, "
            "--python, --with, --source and --build-only."
        )
    if given["python"] and (given["added"] or given["clones"].keys() - {"rllab"}):
        raise click.UsageError("Nothing is installed into --python. Leave out --with and --source.")
    if (save := given["save"]) and save.is_file() and save.stat().st_size:
        with save.open("rb") as file:
            if file.read(2) != b"\x1f\x8b":
                raise click.UsageError(f"--save would replace {save}, which is no recording.")
