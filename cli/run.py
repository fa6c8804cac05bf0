"""`gymport run`."""

import re
from pathlib import Path

import click

from gymport.adapters.hook.settings import GYM_APIS, decide

from .options import OWN_PROCESS
from .pins import pin_option
from .retro_options import retro_options, retro_swap

MAX_SEED, MAX_SEEDS, MAX_JOBS = 2**31 - 1, 5000, 256
WORDS = "words"


class _KeepsItsWords(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[WORDS] = list(args)
        return super().parse_args(ctx, args)


def read_seeds(context: click.Context, option: click.Parameter, given: str | None) -> list[int]:
    seeds: dict[int, None] = {}
    for part in [] if given is None else given.split(","):
        found = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part.strip())
        span = found and range(int(found[1]), int(found[2] or found[1]) + 1)
        if not span:
            raise click.BadParameter(f"{given!r} is not a list of seeds, such as 0-4 or 1,5,9.")
        if len(seeds) + len(span) > MAX_SEEDS:
            raise click.BadParameter(f"Give at most {MAX_SEEDS:,} seeds.")
        seeds |= dict.fromkeys(span)
    return list(seeds)


@click.command(cls=_KeepsItsWords, context_settings={"allow_interspersed_args": False})
@click.option("-m", "as_module", is_flag=True, help="SCRIPT is a module's name, as in python -m.")
@pin_option(
    help="A release that the program was written for, such as torch==1.0.1 or python==2.7.  "
    "[default: read from the project]",
)
@click.option(
    "--set",
    "assignments",
    metavar="NAME=VALUE",
    multiple=True,
    help="Change a setting of the program in memory, as in n_itr=3 or TRPO.n_itr=3.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, MAX_SEED),
    help="Seed every random stream, in place of the program's own seeds.",
)
@click.option(
    "--seeds",
    metavar="0-4",
    callback=read_seeds,
    help="Run the program once for each of these seeds, and keep their results apart.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the results of --seeds.  [default: one in gymport-runs]",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, MAX_JOBS),
    default=1,
    help="How many seeds, or tasks of an rllab launcher, run at once.",
)
@click.option("--ray", metavar="ADDRESS", help="Send the seeds or tasks to this Ray cluster.")
@click.option("--resume", is_flag=True, help="Leave out the seeds and tasks that have finished.")
@click.option("--stand-in-gym", is_flag=True, help="Use gymport's gym even if a gym is installed.")
@click.option(
    "--gym-api",
    type=click.Choice(GYM_APIS),
    help="Short for --pin gym==X.  [default: read from the project]",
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
    help="Keep TensorFlow below version 2, or at it.  [default: read from the project]",
)
@click.option("--torch1", is_flag=True, help="Keep PyTorch below version 2.")
@click.option("--local", is_flag=True, help="Run tasks meant for EC2 or Docker on this machine.")
@click.option("--python2", is_flag=True, help="Short for --pin python==2.7.")
@retro_options
@click.argument("script")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(
    as_module: bool,
    pins: dict[str, str],
    assignments: tuple[str, ...],
    seed: int | None,
    seeds: list[int],
    out: Path | None,
    jobs: int,
    ray: str | None,
    resume: bool,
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
      gymport run --set n_itr=3 --seeds 0-4 --jobs 2 launcher.py
      gymport run --gym-api 0.26 train.py
    """
    from gymport.adapters.imports import legacy_imports
    from gymport.adapters.runs.command import Command
    from gymport.adapters.runs.request import Request

    if not as_module and not Path(script).is_file():
        raise click.UsageError(f"There is no file {script}. Give the path of a Python script.")
    context = click.get_current_context()
    words = ["gymport", "run", *context.meta[WORDS]]
    asked = Request(words, [script, *arguments], list(assignments), seed, seeds, jobs, ray, resume)
    run = Command(asked, as_module, out, ends_process=context.obj == OWN_PROCESS)
    decide(retro_swap=retro_swap())
    legacy_imports(
        stand_in_gym=stand_in_gym or None,
        gym_api=gym_api,
        pins=pins,
        rllab=rllab,
        tf1=tf1,
        torch1=torch1 or None,
        local=local or None,
        python2=python2 or None,
    )
    return run.start()
