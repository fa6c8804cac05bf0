"""`gymport play`: watch or record an episode."""

from typing import Any

import click

from .options import echo_json, env_option, json_option, seed_option


@click.command("play")
@click.argument("target", metavar="ID|DIR|GAME")
@click.option(
    "--policy",
    "policies",
    metavar="POLICY",
    multiple=True,
    help="A scripted name, a run folder, a weight file or file.py:callable. On a gamepad also "
    "keyboard or an SB3 .zip, and twice for two players.  [default: random]",
)
@click.option("--defender", metavar="POLICY", help="Play a platoon duel with this defender.")
@click.option("--attacker", metavar="POLICY", help="Play a platoon duel with this attacker.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False),
    help="Record to a .gif, .mp4 or .webm. A .png is the platoon's timeline, else the last frame.",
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
@json_option
def command(target: str, gamepad: bool, as_json: bool, **options: Any) -> None:
    """Play an env, a trained run, a platoon duel or a retro game, on screen or into a file.

    \b
    Examples:
      gymport play GridCollect-v0 --policy greedy --out grid.gif
      gymport play Platoon-v6 --defender admit-safe --attacker greedy --out duel.png
      gymport play runs/cloud
      gymport play Airstriker-Genesis
    """
    from gymport.adapters.retro import is_retro_game
    from gymport.agents.playback import WindowClosed

    if options["text"] and options["out"]:
        raise click.UsageError("Give --text or --out, not both.")
    try:
        if gamepad or is_retro_game(target):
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
    target: str,
    policies: tuple[str, ...],
    defender: str | None,
    attacker: str | None,
    text: bool,
    env_settings: dict[str, Any],
    **playing: Any,
) -> list[list[float]]:
    from gymport.adapters.retro import is_retro_game, play
    from gymport.agents.lookup import find_policy

    from .subjects import find_subject

    if text or defender or attacker:
        raise click.UsageError(
            "A gamepad takes no --text, --defender or --attacker. Give --policy for each player."
        )
    if not is_retro_game(target):
        target, env_settings, own, role = find_subject(target, env_settings, policies)
        if own and not policies:
            policies = ("random", own) if role == "attacker" else (own,)
    return play(target, policies, settings=env_settings, find_policy=find_policy, **playing)


def _play_env(
    target: str,
    policies: tuple[str, ...],
    defender: str | None,
    attacker: str | None,
    text: bool,
    out: str | None,
    fps: float | None,
    max_steps: int | None,
    env_settings: dict[str, Any],
    **playing: Any,
) -> list[list[float]]:
    from gymport.agents.playback import Stage, has_screen, play_duel, play_env

    from .subjects import find_subject, trained_opponent

    if len(policies) + bool(defender) > 1:
        raise click.UsageError("Give one --policy, or for a duel --defender and --attacker.")
    policy = policies[0] if policies else defender
    rival = trained_opponent(target)
    target, env_settings, own, role = find_subject(target, env_settings, [policy, attacker])
    own_defender, own_attacker = (rival, own) if role == "attacker" else (own, rival)
    policy, attacker = policy or own_defender, attacker or own_attacker
    stage = Stage(out, click.echo if text or not (out or has_screen()) else None, fps)
    policy = policy or "random"
    if not (defender or attacker):
        returns = play_env(target, policy, stage, env_settings, max_steps=max_steps, **playing)
        return [[one] for one in returns]
    if max_steps:
        raise click.UsageError("A duel runs to its end. Use --env steps_before_truncation=N.")
    returns = play_duel(target, policy, attacker or "uniform", stage, env_settings, **playing)
    return [[one, -one] for one in returns]
