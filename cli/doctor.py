"""`gymport doctor`."""

import shlex
from typing import TYPE_CHECKING

import click

from .options import echo_json, json_option

if TYPE_CHECKING:
    from gymport.adapters.doctor import Launcher, Need, Report

_WORDING = {
    "extra": "the extra {name}, {reason}",
    "package": "the package {name}, {reason}",
    "clone": "a clone of rllab, {reason}",
    "flag": "the flag {name}, {reason}",
    "file": "{name}, {reason}",
    "module": "the module {name}, {reason}",
    "syntax": "{name}, {reason}",
    "arguments": "{name}, {reason}",
}


def _line(need: "Need") -> str:
    text = _WORDING.get(need.kind, "{reason}").format(name=need.name, reason=need.reason)
    place = f" ({need.place})" if need.place else ""
    return f"  {'needs ' if need.kind in _WORDING else ''}{text}{place}"


def _show_launcher(launcher: "Launcher") -> None:
    click.echo(f"{launcher.path}: {launcher.status}")
    for need in launcher.needs:
        click.echo(_line(need))
    if trial := launcher.trial:
        last_line = f": {trial['last_line']}" if trial["last_line"] else "."
        click.echo(f"  tried for {trial['seconds']} s, {trial['outcome']}{last_line}")


def _show(report: "Report") -> None:
    for launcher in report.launchers:
        _show_launcher(launcher)
    for need in report.unreadable:
        click.echo(f"{need.place} {need.reason.removeprefix('which ')}")
    statuses = [launcher.status for launcher in report.launchers]
    if not statuses:
        click.echo("No script here starts an experiment. To examine one anyway, name its file.")
        return
    click.echo(
        f"\nOf the launchers, {statuses.count('ready')} ready, {statuses.count('needs setup')} "
        f"ready after the steps below, and {statuses.count('blocked')} blocked."
    )
    if runnable := [one for one in report.launchers if one.status != "blocked"]:
        click.echo(f"\ncd {shlex.quote(str(report.root))}")
        for command in report.setup_commands:
            click.echo(command)
        for launcher in runnable:
            to_give = " ".join(", ".join(launcher.named("arguments")).split())
            click.echo(launcher.command + (f"  # add {to_give}" if to_give else ""))


def _try_each(report: "Report", seconds: float) -> bool:
    from tqdm import tqdm

    from gymport.adapters.doctor.trial import SUCCESSES, can_try, try_launcher

    launchers, all_ran = list(filter(can_try, report.launchers)), True
    with tqdm(launchers, unit="launcher", leave=False, disable=not launchers) as bar:
        for launcher in bar:
            bar.set_description(launcher.path)
            launcher.trial = try_launcher(launcher, report.root, seconds)
            all_ran &= launcher.trial["outcome"] in SUCCESSES
    return all_ran


@click.command("doctor")
@click.argument("project")
@click.option("--rllab", metavar="PATH", help="A clone of rllab for a project that has no copy.")
@click.option(
    "--try",
    "try_them",
    is_flag=True,
    help="Run each launcher that needs no install in a scratch copy, until its first logged row.",
)
@click.option(
    "--seconds",
    type=click.FloatRange(min=0, min_open=True),
    default=180,
    show_default=True,
    help="How long --try waits for each launcher.",
)
@json_option
def command(project: str, rllab: str | None, try_them: bool, seconds: float, as_json: bool) -> int:
    """Say what each launcher in a folder, or one script, needs in order to run.

    Without --try it only reads the project. The exit status is 0 if every launcher is ready.

    \b
    Examples:
      gymport doctor old-project/
      gymport doctor old-project/train.py --try
    """
    from gymport.adapters.doctor import diagnose

    report = diagnose(project, rllab)
    all_ran = _try_each(report, seconds) if try_them else True
    if as_json:
        echo_json(report.to_dict())
    else:
        _show(report)
    return 0 if all_ran and {one.status for one in report.launchers} == {"ready"} else 1
