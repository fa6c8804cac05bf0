"""`gymport run`."""

from pathlib import Path

import click

from gymport.adapters.legacy.settings import GYM_APIS

from .options import OWN_PROCESS


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("-m", "as_module", is_flag=True, help="SCRIPT is a module's name, as in python -m.")
@click.option("--stand-in-gym", is_flag=True, help="Use gymport's gym even if a gym is installed.")
@click.option(
    "--gym-api",
    type=click.Choice(GYM_APIS),
    help="The release of gym that the stand-in answers for.  "
    "[default: decided from the program, or else 0.21]",
)
@click.option(
    "--rllab",
    metavar="auto|builtin|PATH",
    help="Which rllab to use: the project's copy if it has one (auto, the default), gymport's own, "
    "or the copy in PATH.",
)
@click.option(
    "--tf1/--no-tf1",
    default=None,
    help="Whether TensorFlow acts as version 1.  [default: decided from the program]",
)
@click.option("--torch1", is_flag=True, help="Give PyTorch the defaults of version 1.")
@click.option("--local", is_flag=True, help="Run tasks meant for EC2 or Docker on this machine.")
@click.option("--python2", is_flag=True, help="The project is written in Python 2.")
@click.argument("script")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(
    as_module: bool,
    stand_in_gym: bool,
    gym_api: str | None,
    rllab: str | None,
    tf1: bool | None,
    torch1: bool,
    local: bool,
    python2: bool,
    script: str,
    arguments: tuple[str, ...],
) -> int:
    """Run an old rllab or gym script, unedited.

    Everything after SCRIPT goes to the script, and its exit status is the command's.

    \b
    Examples:
      gymport run old_experiment.py --n-itr 10
      gymport run --gym-api 0.26 train.py
    """
    from gymport.adapters.imports import legacy_imports
    from gymport.adapters.legacy.scripts import run_script

    if not as_module and not Path(script).is_file():
        raise click.UsageError(f"There is no file {script}. Give the path of a Python script.")
    legacy_imports(
        stand_in_gym=stand_in_gym or None,
        gym_api=gym_api,
        rllab=rllab,
        tf1=tf1,
        torch1=torch1 or None,
        local=local or None,
        python2=python2 or None,
    )
    ends_process = click.get_current_context().obj == OWN_PROCESS
    return run_script(script, arguments, as_module, ends_process)
