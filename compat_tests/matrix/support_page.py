"""Makes docs/support.md from what the tox cells left in a folder, or verifies it against that.

python -m compat_tests.matrix.support_page write FOLDER
python -m compat_tests.matrix.support_page verify FOLDER

Either way, the trajectories that each cell recorded are played again under the versions at hand.
"""

import difflib
import json
import re
import sys
from pathlib import Path

import click
import gymnasium

from compat_tests.skips import skipped_everywhere
from compat_tests.support import ROOT
from gymport.adapters.conformance import run_checks
from gymport.common.files import replacing
from gymport.envs.registry import core_ids

from .ways import CHECK_ROUTES, EXPECTED_FAILURES, OWN_CHECKS, WAYS

PAGE = ROOT / "docs" / "support.md"
TEMPLATE = Path(__file__).with_name("support_template.md")
PACKAGES = {
    "numpy": "NumPy",
    "gymnasium": "Gymnasium",
    "gym": "gym",
    "pettingzoo": "PettingZoo",
    "stable-baselines3": "SB3",
    "stable-retro": "stable-retro",
}
REPLAYED = "replayed"
EVERY_WAY = [OWN_CHECKS, *CHECK_ROUTES, *WAYS, REPLAYED]

_UNPINNED = re.compile(r"\(\d+\.\d+\)")
_PYTHON_CELL = re.compile(r"\| `(py\d+)` ")


def load_cells(folder):
    files = sorted(folder.glob("*/results.json"))
    return {file.parent.name: json.loads(file.read_text()) for file in files}


def replay_status(recording, id):
    row = run_checks(id, against=recording, episodes=1, max_steps=1)["against"]
    if row.fault:
        click.echo(f"{recording}: {row.fault}", err=True)
    return row.status


def replay_recordings(folder, cells):
    newest = max((cell["versions"]["gymnasium"] for cell in cells.values()), key=_release)
    if _release(gymnasium.__version__) < _release(newest):
        raise click.UsageError(f"Run this under the newest Gymnasium of any cell, {newest}.")
    for name, cell in cells.items():
        cell["results"][REPLAYED] = {
            id: replay_status(folder / name / "trajectories" / f"{id}.json", id)
            for id in cell["results"].get(OWN_CHECKS, {})
        }


def _release(version):
    return [int(number) for number in re.findall(r"\d+", version)[:2]]


def pins():
    """The pairs of a cell and a package whose version tox.ini fixes."""
    pin = r"^ +([\w,]+):(?!.*--target).* ([\w-]+)=="  # A --target is no part of the cell.
    lines = re.findall(pin, (ROOT / "tox.ini").read_text(), re.MULTILINE)
    return {(cell, package) for cells, package in lines for cell in cells.split(",")}


def _table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _versions(name, versions, pinned):
    def short(package):
        return ".".join(map(str, _release(versions[package])))

    def entry(package):
        return versions[package] if (name, package) in pinned else f"({short(package)})"

    others = (f"{PACKAGES[x]} {entry(x)}" for x in list(PACKAGES)[2:] if x in versions)
    return [f"`{name}`", short("python"), entry("numpy"), entry("gymnasium"), ", ".join(others)]


def _further_ways(results):
    """The ways that a cell could run thanks to its frameworks, and any that it lacks or fails."""
    for way in EVERY_WAY:
        is_optional = way in WAYS and WAYS[way].needs != "gymnasium"
        if way not in results:
            if not is_optional:
                yield f"not {way}"
        elif any(results[way].get(id) not in ("passed", "expected") for id in core_ids()):
            yield f"**{way} FAILED**"
        elif is_optional:
            yield way


def render(cells):
    pinned = pins()
    rows = (
        [*_versions(name, cell["versions"], pinned), ", ".join(_further_ways(cell["results"]))]
        for name, cell in cells.items()
    )
    failures = ([", ".join(x.ways), ", ".join(x.ids), x.reason] for x in EXPECTED_FAILURES)
    return TEMPLATE.read_text().format(
        cells=_table(["Cell", "Python", "NumPy", "Gymnasium", "Others", "Further ways"], rows),
        failures=_table(["Ways", "Envs", "Reason"], failures),
    )


def differences(page, cells):
    """How the page departs from the results, but for unpinned versions and absent Pythons."""

    def comparable(text):
        return [
            _UNPINNED.sub("(unpinned)", line)
            for line in text.splitlines()
            if not (python := _PYTHON_CELL.match(line)) or python[1] in cells
        ]

    texts = comparable(page), comparable(render(cells))
    return list(difflib.unified_diff(*texts, "the page", "the results", n=0, lineterm=""))


@click.command(help=__doc__)
@click.argument("action", type=click.Choice(["write", "verify"]))
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(action, folder):
    cells = load_cells(folder)
    if not cells:
        raise click.UsageError(f"{folder} holds no results. Run the tox cells first.")
    replay_recordings(folder, cells)
    if action == "write":
        with replacing(PAGE) as draft:
            draft.write_text(render(cells))
    page = PAGE.read_text()
    if found := differences(page, cells):
        sys.exit("\n".join([*found, f"If every cell ran and these are right, write {PAGE.name}."]))
    if "FAILED" in page:
        sys.exit(f"{PAGE.name} holds a failure that has no reason.")
    if never_run := skipped_everywhere(folder):
        lines = (f"{test}: {reason}" for test, reason in sorted(never_run.items()))
        sys.exit("\n".join([*lines, "Every cell skipped these. Give one what they need."]))
    click.echo(f"{PAGE.name} agrees with the results of {len(cells)} cells.")


if __name__ == "__main__":
    main()
