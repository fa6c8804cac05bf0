"""`gymport train`."""

from dataclasses import asdict
from typing import Any

import click
from click.core import ParameterSource

from .options import echo_json, env_option, json_option, ppo_option, seed_option

_PLAN_PARAMETERS = ("seed", "env_settings", "config", "overrides", "role", "opponent", "self_play")


@click.command("train")
@click.argument("target", metavar="ID", required=False)
@click.option(
    "--steps",
    type=click.IntRange(min=1),
    help="Env steps in all, rounded up to whole batches.  [default: 200000, or tuned for the env]",
)
@seed_option
@env_option
@click.option("--out", metavar="DIR", help="The run folder.  [default: a new one in runs/]")
@click.option("--config", metavar="FILE", help="PPO settings in YAML, TOML or JSON.")
@ppo_option("overrides", "A PPO setting, which overrides --config. Repeat it for more.")
@click.option(
    "--role", type=click.Choice(["defender", "attacker"]), help="A side of a game of two sides."
)
@click.option(
    "--opponent",
    metavar="POLICY",
    help="The other seat: a scripted name, a run folder, a mixture or file.py:callable.  "
    "[default: uniform]",
)
@click.option("--self-play", is_flag=True, help="Train both seats against pools of past opponents.")
@click.option("--resume", is_flag=True, help="Continue the run in --out from its last checkpoint.")
@click.option("--device", default="cpu", show_default=True, help="The PyTorch device.")
@click.option("--tensorboard", is_flag=True, help="Also log to DIR/tensorboard.")
@click.option("--wandb", metavar="PROJECT", help="Also log to this Weights & Biases project.")
@json_option
@click.pass_context
def command(context: click.Context, target: str | None, as_json: bool, **options: Any) -> None:
    """Train a policy with PPO on a Gymnasium id or on file.py:Class.

    \b
    Examples:
      gymport train CartPole-v1 --steps 200000 --out runs/pole
      gymport train GridCollect-v0 --env variant=2 --set gamma=0.98
      gymport train PlatoonDefense-v2 --self-play
      gymport train my_game.py:make --role attacker
      gymport train --resume --out runs/pole --steps 400000
    """
    from gymport.agents import training
    from gymport.agents.ppo import read_config

    if target is not None:
        from_file = read_config(options["config"]) if options["config"] else {}
        options["config"] = from_file | options.pop("overrides")
        result = training.train(target, progress=True, **options)
    else:
        if not options.pop("resume") or options["out"] is None:
            raise click.UsageError("Name an env, or continue a run with --resume --out DIR.")
        for name in _PLAN_PARAMETERS:
            del options[name]
            if context.get_parameter_source(name) is not ParameterSource.DEFAULT:
                raise click.UsageError("A resumed run keeps its settings. Only --steps can change.")
        result = training.resume(options.pop("out"), progress=True, **options)

    if as_json:
        echo_json(asdict(result) | {"folder": str(result.folder)})
        return
    click.echo(f"{result.folder}: {result.steps:,} steps, {result.cpu_seconds:.0f} CPU seconds")
    if (mean := result.best.get("validation_return")) is not None:
        rate = result.best.get("validation_win_rate")
        wins = "" if rate is None else f", {rate:.1%} wins"
        click.echo(
            f"best.pt, from step {result.best['steps']:,}: validation return {mean:.5g}{wins}"
        )
