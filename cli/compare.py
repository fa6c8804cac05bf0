"""`gymport compare`."""

from typing import TYPE_CHECKING, Any

import click

from .options import echo_json, json_option

if TYPE_CHECKING:
    from gymport.adapters.comparison import Verdict


def _show(verdict: "Verdict") -> None:
    names = " and ".join(filter(None, [verdict.reference, verdict.other]))
    click.echo(f"{names}: {verdict.outcome}. {verdict.reason}")
    width = max((len(row["column"]) for row in verdict.intervals), default=0)
    for row in verdict.intervals:
        click.echo(
            "  {column:{width}}  {part:12}  {reference:10.4g}  {other:10.4g}  "
            "difference from {low:.3g} to {high:.3g}".format(**row, width=width)
        )


@click.command("compare")
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
@click.option(
    "--tolerance",
    type=float,
    help="The largest difference in a cell, over 1 + its size.  [default: 5e-05]",
)
@click.option(
    "--margin",
    type=float,
    help="For groups: how far the mean returns may lie apart, as a share of the reference's usual "
    "range of returns.  [default: 0.25]",
)
@click.option(
    "--column",
    "columns",
    metavar="NAME",
    multiple=True,
    help="Compare only this column. Repeat it for more; the first is drawn.",
)
@click.option("--ignore", metavar="NAME", multiple=True, help="A column to leave out.")
@click.option(
    "--group-by",
    metavar="SETTING",
    multiple=True,
    help="A setting of the runs that makes a group.  [default: all that vary, but the seed]",
)
@click.option("--out", metavar="FILE", multiple=True, help="A .png, .svg, .pdf or .html to write.")
@json_option
def command(runs: tuple[str, ...], out: tuple[str, ...], as_json: bool, **options: Any) -> int:
    """Say whether learning curves agree with the first.

    A RUN is a log file, a run's folder, or a folder of runs with several seeds. The exit status
    is 0 if they agree, and 1 if they differ or the command cannot tell.

    \b
    Examples:
      gymport compare old/progress.csv data/local/new
      gymport compare old-seeds/ new-seeds/ --out curves.html
    """
    from gymport.adapters.comparison.comparison import check_format, compare

    for path in out:
        check_format(path)
    result = compare(*runs, **{name: x for name, x in options.items() if x is not None})
    if not as_json:
        for verdict in result.verdicts:
            _show(verdict)
        if result.left_out:
            click.echo(f"Left out as time columns: {', '.join(result.left_out)}")
    for path in out:
        result.save(path)
        click.echo(f"Wrote {path}", err=True)
    if as_json:
        echo_json(result.to_dict())
    return 0 if result.outcome == "agree" else 1
