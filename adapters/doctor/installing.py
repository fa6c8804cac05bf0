"""Does what a report advises, with the pip of the running Python."""

import importlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from gymport.common.errors import UsageError, unknown_name
from gymport.common.files import unwinding_on_sigterm, writing_to
from gymport.common.notices import remark

from ..hook import project_packages
from ..hook.old_packages import OLD_PACKAGES
from . import packages
from .layout import CLONES
from .report import Report

RLLAB_ADDRESS = "https://github.com/rll/rllab"
# The setup.py of many an old package imports pkg_resources, which later releases lack.
_BUILD_TOOLS = "setuptools<81"


def install(examine: Callable[[], Report]) -> Report:
    """Install what a report asks for, and give the report after that.

    What has been installed can be read in turn, and may ask for more.
    """
    done: set[tuple[str, ...]] = set()
    while True:
        report = examine()
        steps = {key: step for key, step in _steps(report) if key not in done}
        if not steps:
            return report
        done |= steps.keys()
        for step in steps.values():
            step()


def _steps(report: Report) -> Iterator[tuple[tuple[str, ...], Callable[[], None]]]:
    root = report.root
    # What has to wait for the user's build of PyTorch stays in the report, with the command.
    if wanted := [x for x in report.requirements if not packages.pytorch_command([x])]:
        yield ("packages", *wanted), partial(install_packages, wanted)
    if folders := report.wanted("submodule"):
        yield ("submodules",), partial(_fetch_submodules, root, folders)
    for folder in report.wanted("clone"):
        yield ("clone", folder), partial(_clone_rllab, (root / folder).resolve(), CLONES[folder])
    taken: dict[str, str] = dict.fromkeys(packages.old_packages_at(root), "")
    for launcher in report.runnable:
        for one in launcher.named("old package"):
            # A launcher that wants another release than the rest of its project gets its own.
            is_shared = taken.setdefault(canonicalize_name(Requirement(one).name), one) == one
            place = root if is_shared else root / launcher.path
            yield (str(place), one), partial(install_old_package, place, one)


def install_extras(extras: Sequence[str]) -> None:
    for extra in set(extras) - {*packages.known_extras()}:
        raise unknown_name("extra", extra, packages.known_extras())
    if wanted := sorted({one for extra in extras for one in packages.missing_of(extra)}):
        install_packages(wanted)
    else:
        remark(f"all that {', '.join(extras)} needs is installed.")


def install_packages(wanted: Sequence[str]) -> None:
    """Install today's releases into the running Python, and say what that changes there."""
    if own_step := packages.pytorch_command(wanted):
        raise UsageError(
            "Choose the build of PyTorch first, since PyPI's brings gigabytes of CUDA. "
            f"https://pytorch.org lists them all. For one, run: {own_step}"
        )
    before = packages.installed_releases()
    remark(f"installing {shlex.join(wanted)} into {sys.prefix}")
    for one in map(Requirement, wanted):
        if not one.extras and (release := before.get(canonicalize_name(one.name))):
            remark(f"{one.name} {release} has to make way for {one}")
    try:
        _pip(wanted, _constraints(before, wanted))
    finally:
        after = packages.installed_releases()
        for name in (name for name in before if after.get(name) != before[name]):
            remark(f"changed {name} from {before[name]} to {after.get(name, 'nothing')}")


def _constraints(installed: dict[str, str], wanted: Sequence[str]) -> Iterator[str]:
    """What no dependency may do: bring a gym, fetch another PyTorch, or break gymport."""
    for name in {"gym", "gymport", *packages.PYTORCH} - {Requirement(x).name for x in wanted}:
        if name in installed:
            yield f"{name}=={installed[name]}"
        elif name not in packages.PYTORCH or packages.pypi_has_cuda():
            yield f"{name}<0"
    yield from (f"{one.name}{one.specifier}" for one in packages.requirements_of(None))


def install_old_package(project: Path, requirement: str) -> None:
    """Install one release for one project, without its dependencies."""
    name = canonicalize_name(Requirement(requirement).name)
    folder = project_packages.folder_of(project) / name
    options = next((x.pip_options for x in OLD_PACKAGES.values() if x.name == name), ())
    remark(f"installing {requirement} for this project alone, into {folder}")
    with _building(folder) as draft:
        target = str(draft / project_packages.SITE)
        _pip(
            ["--no-deps", "--no-user", "--no-compile", "--target", target, *options, requirement],
            [],
        )


def _clone_rllab(folder: Path, branch: str) -> None:
    if folder.exists():
        raise UsageError(f"{folder} is no copy of rllab. Move it away, or name one with --rllab.")
    remark(f"cloning the branch {branch} of {RLLAB_ADDRESS} into {folder}")
    with _building(folder) as draft:
        _run(["git", "clone", "--branch", branch, RLLAB_ADDRESS, "."], "git", str(draft), {})


def _fetch_submodules(root: Path, folders: list[str]) -> None:
    remark(f"fetching the submodules {shlex.join(folders)} into {root}")
    # Projects name them by addresses that take a key, or that GitHub no longer serves.
    old = "git@github.com:", "git://github.com/"
    options = [x for one in old for x in ("-c", f"url.https://github.com/.insteadOf={one}")]
    _run(["git", *options, "submodule", "update", "--init", "--", *folders], "git", str(root), {})


@contextmanager
def _building(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, which takes the place of this one once it is whole."""
    with unwinding_on_sigterm(), writing_to(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as name:
            (draft := Path(name, "new")).mkdir()
            yield draft
            if folder.exists():
                folder.rename(Path(name, "old"))
            draft.rename(folder)


def _pip(arguments: Sequence[str], constraints: Iterable[str]) -> None:
    if importlib.util.find_spec("pip") is None:
        raise UsageError(f"This Python has no pip. Run: {sys.executable} -m ensurepip")
    with unwinding_on_sigterm(), tempfile.TemporaryDirectory(prefix="gymport-") as name:
        limits, building = Path(name, "constraints.txt"), Path(name, "building.txt")
        limits.write_text("\n".join(constraints))
        building.write_text(_BUILD_TOOLS)
        # The first reaches the build of a package up to pip 26.1, and the second from 25.3 on.
        variables = {
            key: f"{os.environ.get(key, '')} {building.as_uri()}".strip()
            for key in ("PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT")
            if "--target" in arguments
        }
        try:
            command = [sys.executable, "-m", "pip", "install", "-c", str(limits), *arguments]
            _run(command, "pip", name, variables)  # In the project, its files would be imported.
        finally:
            importlib.invalidate_caches()


def _run(command: list[str], tool: str, folder: str, variables: dict[str, str]) -> None:
    if shutil.which(command[0]) is None:
        raise UsageError(f"{tool} is not installed. Install it, and run the same command again.")
    # Its output goes to standard error, so that --json stays JSON.
    done = subprocess.run(command, cwd=folder, env=os.environ | variables, stdout=2)
    if done.returncode:
        raise UsageError(f"{tool} failed, as it says above. Mend that, and run the command again.")
