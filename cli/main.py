"""The entry point: finds the subcommand, and turns a user's mistake into one line."""

import importlib
import sys
from typing import Any

import click

from gymport.common.errors import unknown_name

from .failures import is_ours, one_line
from .options import OWN_PROCESS, with_home_folders

# The summaries live here so that `gymport --help` imports no command.
COMMANDS = {
    "doctor": "Say what an old project needs in order to run.",
    "run": "Run an old rllab or gym script, unedited.",
    "verify": "Check that a program takes the steps that it took on its old stack.",
    "compare": "Say whether learning curves agree.",
    "list": "List the core envs.",
    "check": "Check that an env behaves the same through every adapter.",
    "play": "Play an episode on screen, or into a picture or video.",
    "train": "Train a policy with PPO.",
    "eval": "Measure a trained or scripted policy.",
    "duel": "Play platoon defenders against attackers.",
    "solve": "Find the exact equilibrium of a small platoon game.",
    "exploit": "Train best responses to a platoon player.",
    "psro": "Grow both sides of the platoon game against each other.",
}
_LOAD_NAMED_CODE = ("check", "play", "train", "eval", "duel", "solve", "exploit", "psro")
USAGE_STATUS = 2
INTERRUPTED_STATUS = 130


class _UsersError(Exception):
    """Carries an error past click, which takes some for an interrupt or for a closed pipe."""


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return importlib.import_module(f"gymport.cli.{cmd_name}").command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            raise unknown_name("command", args[0], COMMANDS)
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (EOFError, OSError) as error:
            if is_ours(error):
                raise
            raise _UsersError from error

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(
    cls=LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="gymport")
@click.pass_context
def gymport(context: click.Context) -> None:
    """Run reinforcement-learning code written for one framework under another.

    \b
    Example:
      gymport run old_experiment.py
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())
    elif context.invoked_subcommand in _LOAD_NAMED_CODE:
        from gymport.adapters.hook.loans import holding

        context.with_resource(holding(to_the_end=context.obj is OWN_PROCESS))


def _refuse(message: str) -> int:
    click.echo(f"gymport: {' '.join(message.split())}", err=True)
    return USAGE_STATUS


def execute(arguments: list[str] | None = None, own_process: bool = False) -> int:
    """Run one command line and return its exit status."""
    owner = OWN_PROCESS if own_process else None
    arguments = with_home_folders(sys.argv[1:] if arguments is None else arguments)
    try:
        return gymport.main(arguments, prog_name="gymport", standalone_mode=False, obj=owner) or 0
    except click.ClickException as refusal:
        return _refuse(refusal.format_message())
    except click.Abort:
        click.echo("gymport: interrupted", err=True)
        return INTERRUPTED_STATUS
    except _UsersError as carrier:
        error: Any = carrier.__cause__
    except Exception as caught:
        error = caught
    message = one_line(error)
    if message is None:
        raise error
    return _refuse(message)


def main() -> None:
    sys.exit(execute(own_process=True))
