"""`gymport eval`."""

from typing import Any

import click

from .options import echo_json, env_option, json_option, seed_option


@click.command("eval")
@click.argument("subject", metavar="DIR|ID")
@click.option(
    "--policy",
    help="With an ID: a scripted name, a run folder, a weight file or file.py:callable.",
)
@click.option(
    "--episodes",
    type=click.IntRange(min=1),
    default=100,
    show_default=True,
    help="How many to play.",
)
@seed_option
@env_option
@click.option(
    "--role", type=click.Choice(["defender", "attacker"]), help="A seat of the platoon game."
)
@click.option(
    "--opponent",
    metavar="POLICY",
    help="The other seat.  [default: the one that the run trained against, or uniform]",
)
@click.option(
    "--sample/--no-sample",
    default=None,
    help="Draw a trained policy's actions, or take the most likely.  [default: as validated]",
)
@click.option(
    "--max-steps",
    type=click.IntRange(min=1),
    help="Stop an episode here.  [default: the env's time limit, or 10000]",
)
@json_option
def command(subject: str, as_json: bool, **options: Any) -> None:
    """Measure a trained or scripted policy: its mean return and win rate, with 95% intervals.

    DIR is a run folder, which plays its best checkpoint, or a checkpoint in one.

    \b
    Examples:
      gymport eval runs/cloud --episodes 500 --env scenario=3
      gymport eval GridCollect-v0 --policy greedy --env variant=2 --json
    """
    result = _measure(subject, **options)
    if as_json:
        echo_json(result)
        return
    settings = "".join(f" {name}={value}" for name, value in result["env_settings"].items())
    seat = f" as {result['role']} against {result['opponent']}" if result["role"] else ""
    click.echo(
        f"{result['policy']} on {result['env']}{settings}{seat}, {result['episodes']} episodes"
    )
    click.echo(_line("mean return", result["mean_return"], result["return_interval"], ".5g"))
    if "win_rate" in result:
        click.echo(_line("win rate", result["win_rate"], result["win_rate_interval"], ".1%"))
    click.echo(_line("mean length", result["mean_length"], None, ".5g"))


def _line(label: str, value: float, interval: list[float] | None, style: str) -> str:
    bounds = f"  (95%: {interval[0]:{style}} to {interval[1]:{style}})" if interval else ""
    return f"{label:<12} {value:{style}}{bounds}"


def _measure(
    subject: str,
    policy: str | None,
    env_settings: dict[str, Any],
    role: str | None,
    opponent: str | None,
    sample: bool | None,
    **playing: Any,
) -> dict[str, Any]:
    from gymport.adapters.targets import make_target
    from gymport.agents.evaluation import evaluate
    from gymport.agents.lookup import find_policy
    from gymport.agents.run_folder.files import read_plan

    from .subjects import find_subject, is_run

    target, env_settings, named_policy, trained_role = find_subject(
        subject, env_settings, [policy, opponent]
    )
    if is_run(subject) and role in (None, trained_role):
        role, opponent = trained_role, opponent or read_plan(subject).opponent
    policy = policy or named_policy
    if policy is None:
        raise click.UsageError(
            f"{subject} is not a run folder. If it is an env, add --policy, as in --policy random."
        )
    if role or opponent:
        role, opponent = role or "defender", opponent or "uniform"
        env = _seat(target, env_settings, role, opponent)
    else:
        env = make_target(target, env_settings)
    with env:
        player: Any = find_policy(policy, env, role)
        if sample is not None:
            if not isinstance(getattr(player, "sample", None), bool):
                raise click.UsageError("--sample and --no-sample are for trained policies.")
            player.sample = sample
        summary = evaluate(env, player, progress=True, **playing).summary()
        _warn_of_limits(env, summary)
    asked = {"env": target, "env_settings": env_settings, "policy": policy, "seed": playing["seed"]}
    return asked | {"role": role, "opponent": opponent} | summary


def _seat(target: str, settings: dict[str, Any], role: str, opponent: str) -> Any:
    from gymport.adapters.pettingzoo import platoon, seat
    from gymport.agents.lookup import find_policy

    game = platoon.parallel_env(target.removeprefix("gymport.envs:"), **settings)
    other = "attacker" if role == "defender" else "defender"
    rival = opponent if opponent == "uniform" else find_policy(opponent, game, other)
    return seat(game, role, opponent=rival)


def _warn_of_limits(env: Any, summary: dict[str, Any]) -> None:
    if summary["stopped_episodes"]:
        click.echo(f"{summary['stopped_episodes']} episodes were stopped at --max-steps.", err=True)
    recorded = len(getattr(env.unwrapped, "episode_numbers", None) or ())
    if 0 < recorded < summary["episodes"]:
        click.echo(
            f"The split has only {recorded} episodes, so some were played again and the interval "
            f"is too narrow. Use --episodes {recorded}.",
            err=True,
        )
