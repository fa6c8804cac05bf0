"""`gymport psro`"""

from typing import Any

import click
from click.core import ParameterSource

from .options import echo_json, env_option, json_option, ppo_option, seed_option

_PLAN_PARAMETERS = ("steps", "episodes", "explore", "alternate", "seed", "env_settings", "config")


@click.command("psro")
@click.argument("game", required=False)
@click.option("--rounds", type=int, help="Responses to add to each side.  [default: 6]")
@click.option(
    "--steps",
    type=int,
    help="Env steps for each response.  [default: 500000, or 100000 in a game of your own]",
)
@click.option("--episodes", default=1000, show_default=True, help="Episodes for each pair.")
@click.option(
    "--explore",
    type=float,
    metavar="SHARE",
    help="The share of training against all earlier responses alike.  [default: 0.5]",
)
@click.option(
    "--alternate/--simultaneous",
    default=None,
    help="Whether the table is solved again between a round's responses.  [default: alternate]",
)
@seed_option
@env_option
@ppo_option("config")
@click.option("--out", metavar="DIR", help="The run's folder.  [default: a new one in runs/]")
@click.option("--resume", is_flag=True, help="Continue the run in --out.")
@json_option
@click.pass_context
def command(context: click.Context, game: str | None, as_json: bool, **options: Any) -> None:
    """Grow a population for each side from the scripted players. Each round solves the table
    between them, and trains a response to each side's mixture.

    GAME is as for `gymport duel`. Where the rewards do not sum to zero, the table is solved for a
    Nash equilibrium. The folder then serves as a POLICY for either side.

    \b
    Examples:
      gymport psro PlatoonDefense-v2 --out runs/psro
      gymport psro --resume --out runs/psro --rounds 10
    """
    from gymport.agents.responses import psro, resume_psro
    from gymport.agents.solver import settings_for

    settings = options.pop("env_settings")
    if game is not None:
        if solved := settings_for(game, settings):
            game, settings = solved.id, solved.config
        result = psro(game, env_config=settings, progress=True, **options)
    else:
        if not options["resume"] or options["out"] is None:
            raise click.UsageError("Name a game, or continue a run with --resume --out DIR.")
        if set(map(context.get_parameter_source, _PLAN_PARAMETERS)) != {ParameterSource.DEFAULT}:
            raise click.UsageError("A resumed run keeps its settings. Only --rounds can change.")
        result = resume_psro(options["out"], options["rounds"], progress=True)
    if as_json:
        echo_json(result.summary())
    else:
        click.echo(result)
