"""`gymport solve`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gymport.common.errors import UsageError

from .options import echo_json, env_option, json_option, seed_option

if TYPE_CHECKING:
    from gymport.agents.solver import Solution


@click.command("solve")
@click.argument("game", default="Platoon-v3")
@env_option
@seed_option
@click.option(
    "--defender",
    "defenders",
    metavar="POLICY",
    multiple=True,
    help="A defender whose exploitability to measure. Repeat it for more.",
)
@click.option(
    "--attacker", "attackers", metavar="POLICY", multiple=True, help="The same for an attacker."
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the solution (.npz). Its name then serves as a POLICY for either side.",
)
@json_option
def command(
    game: str,
    env_settings: dict[str, Any],
    seed: int,
    defenders: tuple[str, ...],
    attackers: tuple[str, ...],
    out: Path | None,
    as_json: bool,
) -> None:
    """Find the equilibrium and value of a Platoon-v3 of up to six vehicles, and how much a policy
    loses to its best opponent.

    The vehicles are drawn with --seed, unless --env gives their values and probs. GAME may also be
    a saved solution. A POLICY is a scripted name, a run folder, a solution file or
    file.py:callable.

    \b
    Example:
      gymport solve --env num_vehicles=3 --defender admit-worthwhile --out three.npz
    """
    from gymport.agents import solver
    from gymport.agents.lookup import find_policy
    from gymport.agents.solver.instance import draw_instance
    from gymport.agents.solver.storage import check_solution_name, is_solution_name

    if out is not None:
        check_solution_name(out)
    solved = solver.settings_for(game, env_settings, defenders + attackers)
    settings = solved or draw_instance(game, env_settings, seed).settings
    # Found first, so that a misspelt name costs no solve.
    entrants = [
        (role, name, find_policy(name, settings, role))
        for role, names in (("defender", defenders), ("attacker", attackers))
        for name in names
    ]
    if is_solution_name(game):
        solution = solver.load_solution(game)
    else:
        solution = solver.solve(settings.id, settings.config, progress=True)
    if out is not None:
        solver.save_solution(solution, out)
    equilibrium = [(role, "equilibrium", solution.policy(role)) for role in solution.tables]
    measured = [_measure(solution, *entrant) for entrant in equilibrium + entrants]
    report = {
        "game": settings.id,
        "env_config": settings.config,
        "states": solution.states,
        "mixed_states": solution.mixed_states,
        "value": solution.value,
        "exploitability": sum(row["exploitability"] for row in measured[: len(equilibrium)]),
        "policies": measured,
    }
    if as_json:
        echo_json(report)
    else:
        _print(report)


def _measure(solution: "Solution", role: str, name: str, policy: Any) -> dict[str, Any]:
    from gymport.agents.solver import exploitability

    try:
        result = exploitability(solution, policy, role, progress=True)
    except UsageError as error:
        raise UsageError(f"{name}: {error}") from error
    return {
        "role": role,
        "policy": name,
        "defender_return": result.defender_return,
        "exploitability": result.amount,
    }


def _print(report: dict[str, Any]) -> None:
    config, rows = report["env_config"], report["policies"]
    share = report["mixed_states"] / report["states"]
    click.echo(f"{report['game']} with values {config['values']} and probs {config['probs']}")
    click.echo(f"{report['states']:,} states, {share:.0%} of them with mixed strategies")
    click.echo(f"Value (the defender's expected return): {report['value']:.6f}\n")
    width = max(len(row["policy"]) for row in rows)
    click.echo(f"role      {'policy':{width}}  against best reply  exploitability")
    for row in rows:
        figures = f"{row['defender_return']:18.6f}  {row['exploitability']:14.6f}"
        click.echo(f"{row['role']}  {row['policy']:{width}}  {figures}")
