"""`gymport play`: watch or record an episode."""

from typing import Any

import click

from gymport.adapters.naming import Target

from .options import echo_json, env_option, json_option, seed_option
from .subjects import POLICY_HELP, find_subject, rllab_option, seat_options, trust_option


@click.command("play")
@click.argument("target", metavar="RUN|ENV", type=Target)
@click.option(
    "--policy",
    "policies",
    metavar="POLICY",
    type=Target,
    multiple=True,
    help=f"Who plays: {POLICY_HELP}. On a gamepad also keyboard, and twice for two players.  "
    "[default: random]",
)
@click.option(
    "--defender", metavar="POLICY", type=Target, help="Play a platoon duel with this defender."
)
@click.option(
    "--attacker", metavar="POLICY", type=Target, help="Play a platoon duel with this attacker."
)
@seat_options
@click.option(
    "--out",
    type=click.Path(dir_okay=False),
    help="Record to a .gif, .mp4 or .webm. A .png is the last frame, and for the platoon a .png, "
    ".pdf or .svg is its timeline.",
)
@click.option("--text", is_flag=True, help="Print the steps. This is the default without a screen.")
@click.option("--gamepad", is_flag=True, help="Play an env as a retro game is played.")
@click.option(
    "--episodes", type=click.IntRange(min=1), default=1, show_default=True, help="How many to play."
)
@click.option("--max-steps", type=click.IntRange(min=1), help="Stop here.")
@click.option("--fps", type=click.FloatRange(0.01, 1e6), help="[default: the env's own rate]")
@seed_option
@env_option
@rllab_option
@trust_option
@json_option
def command(target: Target, gamepad: bool, as_json: bool, **options: Any) -> None:
    """Play an env, a trained run, a platoon duel or a retro game, on screen or into a file.

    RUN brings its own env and policy. It is a run folder, a checkpoint in one, a solution or an
    rllab snapshot. ENV is an id, a retro game, file.py:Class or module:Class.

    \b
    Examples:
      gymport play GridCollect-v0 --policy greedy --out grid.gif
      gymport play Platoon-v6 --defender admit-safe --attacker greedy --out duel.png
      gymport play runs/cloud
      gymport play params.pkl --out policy.mp4
      gymport play Airstriker-Genesis
    """
    from gymport.adapters.targets import is_emulated
    from gymport.agents.playback import WindowClosed

    if options["text"] and options["out"]:
        raise click.UsageError("Give --text or --out, not both.")
    try:
        if gamepad or (is_emulated(target) and not find_subject(target, {}).policy):
            returns = _play_console(target, **options)
        else:
            returns = _play_env(target, **options)
    except WindowClosed:
        return
    if as_json:
        echo_json({"env": target, "seed": options["seed"], "returns": returns})
        return
    for number, by_player in enumerate(returns, 1):
        click.echo(f"episode {number}: return {' / '.join(f'{one:.5g}' for one in by_player)}")
    if options["out"]:
        click.echo(f"Wrote {options['out']}", err=True)


def _play_console(
    target: Target,
    policies: tuple[Target, ...],
    defender: Target | None,
    attacker: Target | None,
    role: str | None,
    opponent: Target | None,
    text: bool,
    env_settings: dict[str, Any],
    **playing: Any,
) -> list[list[float]]:
    from gymport.adapters.retro import play
    from gymport.agents.lookup import find_policy

    if text or defender or attacker or role or opponent:
        raise click.UsageError(
            "A gamepad takes no --text, --defender, --attacker, --role or --opponent. "
            "Give --policy for each player."
        )
    found = find_subject(target, env_settings, policies)
    if found.policy and not policies:
        policies = (Target("random"), found.policy) if found.role == "attacker" else (found.policy,)
    return play(found.target, policies, settings=found.settings, find_policy=find_policy, **playing)


def _play_env(
    target: Target,
    policies: tuple[Target, ...],
    defender: Target | None,
    attacker: Target | None,
    role: str | None,
    opponent: Target | None,
    text: bool,
    out: str | None,
    fps: float | None,
    max_steps: int | None,
    env_settings: dict[str, Any],
    **playing: Any,
) -> list[list[float]]:
    from gymport.agents.playback import Stage, has_screen, play_duel, play_env
    from gymport.envs.platoon.settings import is_task

    if len(policies) + bool(defender) > 1:
        raise click.UsageError("Give one --policy, or for a duel --defender and --attacker.")
    if (role or opponent) and (defender or attacker):
        raise click.UsageError("Give --role and --opponent, or --defender and --attacker.")
    policy = policies[0] if policies else defender
    found = find_subject(target, env_settings, [policy, attacker, opponent])
    stage = Stage(out, click.echo if text or not (out or has_screen()) else None, fps)
    if found.role and not (defender or attacker or is_task(found.target)):
        role = role or found.role
    if role or opponent:
        if role in (None, found.role):
            role, opponent = found.role, opponent or found.opponent
        policy = policy or found.policy
    else:
        rival = None if found.opponent == "uniform" else found.opponent
        own = (rival, found.policy) if found.role == "attacker" else (found.policy, rival)
        policy, attacker = policy or own[0], attacker or own[1]
    policy = policy or Target("random")
    if not (defender or attacker):
        playing |= {"max_steps": max_steps, "role": role, "opponent": opponent}
        return [[one] for one in play_env(found.target, policy, stage, found.settings, **playing)]
    if max_steps:
        raise click.UsageError("A duel runs to its end. Use --env steps_before_truncation=N.")
    players = policy, attacker or "uniform"
    return [[x, -x] for x in play_duel(found.target, *players, stage, found.settings, **playing)]
