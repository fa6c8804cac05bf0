"""`gymport duel`"""

from pathlib import Path
from typing import Any

import click

from .options import (
    echo_json,
    echo_result,
    env_option,
    json_option,
    parse_pairs,
    reserve_stdout,
    seed_option,
)
from .subjects import trust_option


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
    help="A column. Repeat it for more.  [default: every scripted attacker]",
)
@click.option("--episodes", default=200, show_default=True, help="Episodes for each pair.")
@seed_option
@env_option
@click.option(
    "--sweep",
    "swept",
    metavar="KEY=A,B,...",
    multiple=True,
    callback=parse_pairs,
    help="Play at each of these values of a setting. Repeat it for every combination.",
)
@click.option(
    "--measure",
    "measures",
    metavar="NAME",
    multiple=True,
    help="What to show: return, breach_rate, time_to_breach, time_to_detection, detection_rate, "
    "harm, false_expulsions, platoon_size, attacker_return, one of the game's own, or all. "
    "Repeat it for more.  [default: return, and the game's own]",
)
@click.option(
    "--out",
    "outputs",
    type=click.Path(dir_okay=False, path_type=Path),
    multiple=True,
    help="Save every measure (.csv, .json), or the first that is shown as a table (.md, .tex) or "
    "a figure (.png, .svg, .pdf). Repeat it for more.",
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
@trust_option
def command(
    game: str | None,
    defenders: tuple[str, ...],
    attackers: tuple[str, ...],
    episodes: int,
    seed: int,
    env_settings: dict[str, Any],
    swept: dict[str, Any],
    measures: tuple[str, ...],
    outputs: tuple[Path, ...],
    as_json: bool,
    as_csv: bool,
    on_ray: bool,
    address: str | None,
) -> None:
    """Play every defender against every attacker on the same seeds, and print the defender's mean
    return with its 95% interval.

    GAME is PlatoonDefense-v2 or an earlier one, Platoon-v3 to v6 (the default), or file.py:make
    for any PettingZoo game of two sides. A POLICY is a scripted name, a run folder, a weight file,
    a mixture, a solution file or file.py:callable. A solution file brings its own game, and can
    also be given as GAME.

    \b
    Examples:
      gymport duel PlatoonDefense-v2 --defender patrol --defender runs/mine --out duel.pdf
      gymport duel PlatoonDefense-v2 --sweep miss_rate=0,0.2,0.4 --out sweep.csv --out sweep.pdf
      gymport duel mpe2.simple_tag_v4:parallel_env
    """
    from gymport.agents.duel import duel
    from gymport.agents.duels.measures import find_measure
    from gymport.agents.duels.result_files import check_suffix
    from gymport.agents.solver import settings_for
    from gymport.agents.sweep import sweep
    from gymport.envs.platoon.settings import is_task

    if as_json and as_csv:
        raise click.UsageError("Choose one of --json and --csv. --out can save both.")
    if as_csv:
        reserve_stdout()
    for path in outputs:
        check_suffix(path)
    if solved := settings_for(game, env_settings, defenders + attackers):
        game, env_settings = solved.id, solved.config
    game, players = game or "Platoon-v6", (defenders or None, attackers or None)
    # Only the episodes can tell what measures another game has.
    for measure in set(measures) - {"all"} if is_task(game) else ():
        find_measure(measure)
    mode = "ray" if on_ray or address is not None else "local"
    options: dict[str, Any] = {"progress": True, "mode": mode, "address": address}
    table: Any
    if swept:
        values = {name: x if isinstance(x, tuple | list) else [x] for name, x in swept.items()}
        table = sweep(game, values, *players, episodes, seed, env_settings, **options)
    else:
        table = duel(game, *players, episodes, seed, env_settings, **options)
    shown = list(table.measures if "all" in measures else measures or table.main_measures())
    try:
        if as_json:
            echo_json(table.summary())
        else:
            echo_result(table.as_csv() if as_csv else "\n\n".join(map(table.as_text, shown)) + "\n")
    finally:
        # The data come first, since a measure may be misspelt, or a sweep too large to plot.
        for path in sorted(outputs, key=lambda path: check_suffix(path) not in (".csv", ".json")):
            table.save(path, shown[0])
