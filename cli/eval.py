"""`gymport eval`."""

from typing import Any

import click

from gymport.adapters.naming import Target

from .options import echo_json, env_option, json_option, seed_option
from .subjects import POLICY_HELP, find_subject, rllab_option, seat_options, trust_option


@click.command("eval")
@click.argument("subject", metavar="RUN|ENV", type=Target)
@click.option(
    "--policy",
    metavar="POLICY",
    type=Target,
    help=f"With an ENV: {POLICY_HELP}.",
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
@seat_options
@click.option("--gamepad", is_flag=True, help="Play an env as a retro game is played.")
@rllab_option
@trust_option
@click.option(
    "--sample/--no-sample",
    default=None,
    help="Draw a trained policy's actions, or take the most likely.  "
    "[default: as its trainer does]",
)
@click.option(
    "--max-steps",
    type=click.IntRange(min=1),
    help="Stop an episode here.  [default: the env's time limit, or 10000]",
)
@json_option
def command(subject: Target, as_json: bool, **options: Any) -> None:
    """Measure a trained or scripted policy: its mean return and win rate, with 95% intervals.

    RUN brings its own env and policy. It is a run folder, a checkpoint in one, a solution or an
    rllab snapshot. ENV is an id, a retro game, file.py:Class or module:Class.

    \b
    Examples:
      gymport eval runs/cloud --episodes 500 --env scenario=3
      gymport eval data/local/experiment/params.pkl
      gymport eval GridCollect-v0 --policy greedy --env variant=2 --json
    """
    result = _measure(subject, **options)
    if as_json:
        echo_json(result)
        return
    settings = "".join(f" {name}={value}" for name, value in result["env_settings"].items())
    seat = f" as {result['role']} against {result['opponent']}" if result["opponent"] else ""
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
    subject: Target,
    policy: Target | None,
    env_settings: dict[str, Any],
    role: str | None,
    opponent: Target | None,
    gamepad: bool,
    sample: bool | None,
    **playing: Any,
) -> dict[str, Any]:
    from gymport.adapters.targets import is_emulated, make_target
    from gymport.agents.evaluation import evaluate
    from gymport.agents.lookup import find_policy
    from gymport.agents.pads import PadHolder, make_console

    found = find_subject(subject, env_settings, [policy, opponent])
    target, env_settings, policy = found.target, found.settings, policy or found.policy
    if role in (None, found.role):
        role, opponent = found.role, opponent or found.opponent
    if policy is None:
        raise click.UsageError(
            f"{subject} is not a run folder. If it is an env, add --policy, as in --policy random."
        )
    on_pad = gamepad or is_emulated(target)
    if on_pad and (role or opponent):
        raise click.UsageError("On a gamepad, eval measures one player. Leave the seats out.")
    if on_pad:
        env: Any = make_console(target, env_settings)
    else:
        env = make_target(target, env_settings, role=role, opponent=opponent)
    with env:
        if hasattr(type(env), "opponents"):  # It is a seat of a game.
            role, opponent = env.agent, opponent or Target("uniform")
        player: Any = PadHolder(policy, env) if on_pad else find_policy(policy, env, role)
        if sample is not None:
            if not isinstance(getattr(player, "sample", None), bool):
                raise click.UsageError("--sample and --no-sample are for trained policies.")
            player.sample = sample
        summary = evaluate(env, player, progress=True, **playing).summary()
        _warn_of_limits(env, summary)
    asked = {"env": target, "env_settings": env_settings, "policy": policy, "seed": playing["seed"]}
    return asked | {"role": role, "opponent": opponent} | summary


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
