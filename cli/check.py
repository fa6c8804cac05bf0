"""`gymport check`: whether an env is sound, and the same through every adapter."""

import contextlib
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from gymport.adapters.naming import Target

from .options import echo_json, env_option, json_option, seed_option
from .subjects import find_subject, rllab_option, trust_option

FAULT_STATUS = 1
OWN_FAULT_STATUS = 3

_file = click.Path(path_type=Path, dir_okay=False)


@click.command("check")
@click.argument("target", type=Target)
@env_option
@rllab_option
@trust_option
@click.option(
    "--episodes", type=int, help="Episodes to play.  [default: 5, or as many as fill --max-steps]"
)
@click.option("--max-steps", default=1000, show_default=True, help="Cut an episode here.")
@seed_option
@click.option("--role", help="The seat to check in a PettingZoo game.  [default: the first]")
@click.option("--skip", metavar="CHECK", multiple=True, help="Leave this row out. Repeatable.")
@click.option("--record", type=_file, help="Save the trajectory in this file.")
@click.option("--against", type=_file, help="Compare with the trajectory saved in this file.")
@click.option(
    "--tolerance",
    default=1e-6,
    show_default=True,
    help="How far a float may be from the saved one.",
)
@json_option
def command(target: Target, env_settings: dict[str, Any], as_json: bool, **options: Any) -> int:
    """Check that an env is sound, and behaves the same through every adapter.

    TARGET is an env id, a retro game, file.py:Class or module:Class, in any supported API. A run
    folder or an rllab snapshot stands for its env. The exit status is 0 if all checks hold, 1 if
    the env has a fault, 2 for a mistake in the command, and 3 if only gymport is at fault.

    \b
    Examples:
      gymport check Platoon-v6 --env num_vehicles=6
      gymport check my_env.py:MyEnv --record before.json
      gymport check my_env.py:MyEnv --against before.json
    """
    from gymport.adapters.conformance import run_checks
    from gymport.agents.progress import progress_bar

    found = find_subject(target, env_settings)
    with contextlib.redirect_stdout(sys.stderr):  # What the env prints stays out of the report.
        progress = partial(progress_bar, True, "check")
        report = run_checks(found.target, found.settings, progress=progress, **options)
    if as_json:
        echo_json(report.as_dict())
    else:
        click.echo(report)
    if any(fault.blame == "env" for fault in report.faults.values()):
        return FAULT_STATUS
    return 0 if report.passed else OWN_FAULT_STATUS
