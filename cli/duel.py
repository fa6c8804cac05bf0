"""`gymport duel`"""

from pathlib import Path
from typing import Any

import click

from .options import echo_json, echo_result, env_option, json_option, reserve_stdout, seed_option


@click.command("duel")
@click.argument("game", required=False)
@click.option(
    "--defender",
    "defenders",
    metavar="POLICY",
    multiple=True,
    help="A row. Repeat it for more.  [default: every scripted defender]",
)
@click.option(
    "--attacker",
    "attackers",
    metavar="POLICY",
    multiple=True,
    help="A column. Repeat it for more.  [default: uniform and greedy]",
)
@click.option("--episodes", default=200, show_default=True, help="Episodes for each pair.")
@seed_option
@env_option
@click.option(
    "--out",
    "outputs",
    type=click.Path(dir_okay=False, path_type=Path),
    multiple=True,
    help="Save the table (.csv, .json) or its heat map (.png, .svg, .pdf). Repeat it for more.",
)
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print the result as CSV.")
@click.option(
    "--ray", "on_ray", is_flag=True, help="Play in parallel on Ray. The table is the same."
)
@click.option(
    "--address",
    metavar="HOST:PORT",
    help="A Ray cluster to play on.  [default for --ray: RAY_ADDRESS, or else this machine]",
)
def command(
    game: str | None,
    defenders: tuple[str, ...],
    attackers: tuple[str, ...],
    episodes: int,
    seed: int,
    env_settings: dict[str, Any],
    outputs: tuple[Path, ...],
    as_json: bool,
    as_csv: bool,
    on_ray: bool,
    address: str | None,
) -> None:
    """Play every defender against every attacker on the same seeds, and print the defender's mean
    return with its 95% interval.

    GAME is Platoon-v3 to v6 (the default) or PlatoonDefense-v0. A POLICY is a scripted name, a run
    folder, a solution file or file.py:callable. A solution file brings its own game, and can also
    be given as GAME.

    \b
    Example:
      gymport duel PlatoonDefense-v0 --defender patrol --defender runs/mine --out duel.png
    """
    from gymport.agents.duel import duel
    from gymport.agents.duel_table import check_suffix
    from gymport.agents.solver import settings_for

    if as_json and as_csv:
        raise click.UsageError("Choose one of --json and --csv. --out can save both.")
    if as_csv:
        reserve_stdout()
    for path in outputs:
        check_suffix(path)
    if solved := settings_for(game, env_settings, defenders + attackers):
        game, env_settings = solved.id, solved.config
    policies = defenders or None, attackers or None
    mode = "ray" if on_ray or address is not None else "local"
    table = duel(
        game or "Platoon-v6",
        *policies,
        episodes,
        seed,
        env_settings,
        progress=True,
        mode=mode,
        address=address,
    )
    if as_json:
        echo_json(table.summary())
    else:
        echo_result(table.as_csv() if as_csv else f"{table}\n")
    for path in outputs:
        table.save(path)
