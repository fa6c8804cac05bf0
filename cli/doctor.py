"""`gymport doctor`."""

import functools
import shlex
import sys
from typing import TYPE_CHECKING

import click

from .options import echo_json, json_option
from .pins import pin_option

if TYPE_CHECKING:
    from gymport.adapters.doctor import Launcher, Report

_RUN = (sys.executable, "-m", "gymport", "run")


def _stack_lines(launcher: "Launcher") -> tuple[str, ...]:
    from gymport.adapters.hook.reading.deciding import title_of

    parts = launcher.stack.parts.items()
    return tuple(f"{title_of(name)} {x.release}: {x.evidence}" for name, x in parts if x.is_used)


def _show_launcher(launcher: "Launcher", first_with: dict[tuple[str, ...], str]) -> None:
    click.echo(f"{launcher.path}: {launcher.status}")
    lines = _stack_lines(launcher)
    if lines and first_with.setdefault(lines, launcher.path) != launcher.path:
        click.echo(f"  has the stack of {first_with[lines]}")
    else:
        for line in lines:
            click.echo(f"  {line}")
    for need in launcher.needs:
        click.echo(f"  {need.sentence}" + (f" ({need.place})" if need.place else ""))
    if trial := launcher.trial:
        last_line = f": {trial['last_line']}" if trial["last_line"] else "."
        click.echo(f"  tried for {trial['seconds']} s, {trial['outcome']}{last_line}")


def _show(report: "Report") -> None:
    first_with: dict[tuple[str, ...], str] = {}
    for launcher in report.launchers:
        _show_launcher(launcher, first_with)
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
    if report.requirements:
        click.echo(f"This Python lacks: {' '.join(report.requirements)}")
    if runnable := report.runnable:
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
            launcher.trial = try_launcher(launcher, report.root, seconds, _RUN)
            all_ran &= launcher.trial["outcome"] in SUCCESSES
    return all_ran


@click.command("doctor")
@click.argument("project", required=False)
@click.option("--install", is_flag=True, help="Install what the launchers need.")
@click.option(
    "--extra",
    "extras",
    metavar="NAME",
    multiple=True,
    help="With --install, an extra of gymport's.",
)
@click.option("--rllab", metavar="PATH", help="A clone of rllab for a project that has no copy.")
@pin_option(
    help="A release that the project was written for, as for gymport run.",
)
@click.option(
    "--try",
    "try_them",
    is_flag=True,
    help="Run each launcher that needs no install in a scratch copy, until it trains.",
)
@click.option(
    "--seconds",
    type=click.FloatRange(min=0, min_open=True),
    default=180,
    show_default=True,
    help="How long --try waits for each launcher.",
)
@json_option
def command(
    project: str | None,
    install: bool,
    extras: tuple[str, ...],
    rllab: str | None,
    pins: dict[str, str],
    try_them: bool,
    seconds: float,
    as_json: bool,
) -> int:
    """Say what each launcher in a folder, or one script, needs in order to run.

    Without --try it runs none of the project. The exit status is 0 if every launcher is ready.

    \b
    Examples:
      gymport doctor old-project/ --install
      gymport doctor old-project/train.py --try
    """
    from gymport.adapters.doctor import diagnose, installing

    if extras and not install:
        raise click.UsageError("--extra goes with --install.")
    if extras:
        installing.install_extras(extras)
    if project is None:
        if not extras:
            raise click.UsageError("Name the project's folder, or one of its scripts.")
        return 0
    examine = functools.partial(diagnose, project, rllab, pins)
    report = installing.install(examine) if install else examine()
    all_ran = _try_each(report, seconds) if try_them else True
    if as_json:
        echo_json(report.to_dict())
    else:
        _show(report)
    return 0 if all_ran and {one.status for one in report.launchers} == {"ready"} else 1
