"""Builds an original stack from its recipe, and keeps it for later runs."""

import asyncio
import contextlib
import hashlib
import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import filelock
from packaging.utils import canonicalize_name

from gymport.common.errors import UsageError, require
from gymport.common.files import replacing, unwinding_on_sigterm, writing_to
from gymport.common.notices import remark
from gymport.common.scratch import copy_project, running, tail

from . import companions
from .recipe import Recipe, Unavailable, Wanted

VARIABLE = "GYMPORT_CACHE"
#: It is written last, so a folder without it is an interrupted build.
MARK = "stack.json"
_CHANNEL = "conda-forge"
_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
_PROGRESS = re.compile(r"^\s*(Downloading .* MB\)|Building wheel for .*started)$", re.M)
_LINES_OF_FAILURE = 6


@dataclass
class Built:
    python: Path
    #: Where it is not what the recipe asked for.
    notes: list[str] = field(default_factory=list)


def cache_folder() -> Path:
    given = os.environ.get(VARIABLE)
    home = Path(given or require("platformdirs", "verify").user_cache_dir("gymport"))
    return home.absolute() / "stacks"


def clear_cache() -> Path:
    folder = cache_folder()
    with writing_to(folder):
        for mark in folder.glob(f"*/{MARK}"):  # What an interruption leaves is then not whole.
            mark.unlink()
        if folder.exists():
            shutil.rmtree(folder)
    return folder


def _place(name: str, *key: Any) -> Path:
    return cache_folder() / f"{name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:10]}"


@contextlib.contextmanager
def building(folder: Path) -> Iterator[dict[str, Any] | None]:
    """Yields what to keep in the mark of a new folder, or None if the folder is whole already."""
    with writing_to(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(f"{folder}.lock"):
        if (folder / MARK).exists():
            yield None
            return
        shutil.rmtree(folder, ignore_errors=True)
        kept: dict[str, Any] = {}
        try:
            yield kept
            with replacing(folder / MARK) as draft:
                draft.write_text(json.dumps(kept), encoding="utf-8")
        finally:
            if not (folder / MARK).exists():
                shutil.rmtree(folder, ignore_errors=True)


def _mark(folder: Path) -> dict[str, Any]:
    return json.loads((folder / MARK).read_text("utf-8"))


def build(recipe: Recipe) -> Built:
    folder = _place(f"python{recipe.python}", recipe)
    python = folder / "bin" / "python"
    with unwinding_on_sigterm(), building(folder) as kept:
        if kept is not None:
            remark(f"downloading, from {_CHANNEL} and pip's index: {recipe}. It goes to {folder}.")
            from_conda = _install_python(recipe, folder)
            kept["notes"] = _Pip(recipe, python).install_all(from_conda)
    return Built(python, _mark(folder)["notes"])


def releases_in(python: Path) -> dict[str, str]:
    """The release of this Python, and of each package that it has."""
    code = "import sys, json; print(json.dumps([sys.version.split()[0]] + sys.path[1:]))"
    try:
        said = subprocess.run([python, "-c", code], capture_output=True, timeout=60, check=True)
        release, *path = json.loads(said.stdout.splitlines()[-1])
    except (OSError, subprocess.SubprocessError, ValueError, IndexError) as error:
        raise UsageError(f"{python} is no Python that starts. Name an environment's.") from error
    found = reversed([x.metadata for x in importlib.metadata.distributions(path=path)])
    names = {canonicalize_name(x["Name"]).removesuffix("-cpu"): x for x in found if x["Name"]}
    return {name: x["Version"] for name, x in names.items()} | {"python": release}


def _install_python(recipe: Recipe, folder: Path) -> list[str]:
    """Returns the packages that came with it."""
    rattler = require("rattler", "verify")
    compiled = [x.name for x in recipe.packages if x.name in companions.FROM_CONDA]

    async def install(packages: list[str]) -> None:
        specs = [f"python={recipe.python}", *companions.tools(recipe.python), *packages]
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve([_CHANNEL], specs, virtual_packages=machine)
        size = sum(record.size or 0 for record in records) >> 20
        remark(f"Python {recipe.python} and what it needs: {size} MB.")
        await rattler.install(records, folder, cache_folder() / "conda", show_progress=os.isatty(2))

    for packages in [compiled, []][not compiled :]:
        try:
            asyncio.run(install(packages))
            return packages
        except Exception as error:  # rattler's have no common base.
            problem = " ".join(str(error).split())[:300]
    raise Unavailable(f"Python {recipe.python} could not be fetched from {_CHANNEL}: {problem}")


class _Pip:
    """The old Python's own pip, which knows the releases that run there."""

    def __init__(self, recipe: Recipe, python: Path) -> None:
        self._recipe, self._python = recipe, python
        self._notes: list[str] = []
        self._constraints = python.parent.parent / "constraints.txt"
        self._constraints.write_text("\n".join(recipe.bounds), encoding="utf-8")

    def install_all(self, present: list[str]) -> list[str]:
        packages = [x for x in self._recipe.packages if x.name not in present]
        apart = {x.name for x in packages if self._install_apart(x)}
        # What lies apart is asked for by name, and pip then adds what it depends on.
        first = {x.name: x.name if x.name in apart else x.choices[0] for x in packages}
        if self._install(*first.values()) is None:
            return self._notes
        settled: list[str] = []
        # Where two do not go together, the later one gives way.
        fixed = {*apart, *companions.EXACT}
        order = sorted(packages, key=lambda x: (x.name not in fixed, x.name != "numpy"))
        for one in sorted(order, key=lambda x: not x.is_needed):
            settled += self._install_nearest(one, [one.name] * (one.name in apart), settled)
        return self._notes

    def _install_nearest(self, one: Wanted, only: list[str], settled: list[str]) -> list[str]:
        problems = []
        for choice in only or one.choices:
            if problem := self._install(*settled, choice):
                problems.append(problem)
                continue
            if problems:
                self._notes.append(f"{one.choices[0]} does not install, so pip took {choice}.")
            return [choice]
        if one.is_needed:
            raise Unavailable(f"pip could not install {one.choices[0]}.\n{problems[0]}")
        self._notes.append(f"{one.choices[0]} does not install, and is left out.")
        return []

    def _install_apart(self, one: Wanted) -> bool:
        """Large libraries, and those from git, lie in folders that the stacks share."""
        if one.source:
            if problem := self._attach(one, [[self._locate(one.source)]]):
                remark(f"{one.source} could not be installed.\n{problem}")
                self._notes.append(
                    f"{one.name} is the nearest release, since {one.source} could not be "
                    f"installed. Name a clone with --source {one.name}=PATH."
                )
            return not problem
        if one.name not in companions.LARGE:
            return False
        attempts = [[choice] for choice in one.choices]
        if one.name == "torch":
            attempts[:0] = self._cpu_builds(one.choices[0])
        if problem := self._attach(one, attempts):
            raise Unavailable(f"pip could not install {one.choices[0]}.\n{problem}")
        return True

    def _cpu_builds(self, requirement: str) -> list[list[str]]:
        """PyTorch's own index has them. Whoever has given pip an index keeps to that."""
        listed = subprocess.run(self._command("config", "list"), capture_output=True, text=True)
        is_chosen = re.search(r"index-url|no-index", listed.stdout)
        local = [[f"{requirement}+cpu"]] * bool(re.search(r"==[\d.]+$", requirement))
        return local if is_chosen else [[requirement, "--index-url", _CPU_INDEX, "--retries", "1"]]

    def _locate(self, source: str) -> str:
        if not os.path.isdir(source):
            return source
        # pip builds inside a plain folder.
        return str(copy_project(Path(source), self._constraints.with_name("sources") / source[1:]))

    def _attach(self, one: Wanted, attempts: list[list[str]]) -> str | None:
        folder = _place(one.name, self._recipe.python, one.choices, one.source, one.stamp)
        try:
            with building(folder) as kept:
                for attempt in attempts if kept is not None else ():
                    problem = self._install("--no-deps", "--target", str(folder), *attempt)
                    if problem is None:
                        break
                if kept is not None and problem:
                    raise Unavailable(problem)
        except Unavailable as error:
            return str(error)
        site = self._python.parent.parent / "lib" / f"python{self._recipe.python}" / "site-packages"
        (site / f"gymport-{one.name}.pth").write_text(f"{folder}\n", encoding="utf-8")
        with self._constraints.open("a", encoding="utf-8") as file:  # Or pip would try all others.
            for found in importlib.metadata.distributions(path=[str(folder)]):
                print(f"\n{one.name}=={found.version}", file=file)
        return None

    def _command(self, *arguments: str) -> list[str]:
        return [str(self._python), "-s", "-m", "pip", *arguments]

    def _install(self, *arguments: str) -> str | None:
        """Returns what pip said, if it failed."""
        if not arguments:
            return None
        variables = {name: x for name, x in os.environ.items() if not name.startswith("PYTHON")}
        # A variable takes the place of what pip's own settings say, such as a list of constraints.
        variables |= {
            "PIP_CONSTRAINT": self._constraints.as_uri(),
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_NO_INPUT": "1",
            "PIP_REQUIRE_VIRTUALENV": "0",
            "PIP_USER": "0",
            "GIT_TERMINAL_PROMPT": "0",
            "PATH": os.pathsep.join([str(self._python.parent), os.environ.get("PATH", os.defpath)]),
            "PYTHONUNBUFFERED": "1",
        }
        options = "--prefer-binary", "--no-compile", "--only-binary", ",".join(companions.COMPILED)
        with tempfile.TemporaryDirectory(prefix="gymport-") as name:
            output, shown = Path(name, "output"), set()
            command = self._command("install", *options, *arguments)
            with running(command, Path(name), variables | {"TMPDIR": name}, output) as pip:
                while pip.poll() is None:
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        pip.wait(0.5)
                    for line in _PROGRESS.findall(tail(output)):
                        if line not in shown:
                            shown.add(line)
                            remark(re.sub(r"https?://\S*/", "", line))
            return _last_lines(tail(output).splitlines()) if pip.returncode else None


def _last_lines(lines: Sequence[str]) -> str:
    kept = [x for x in lines if x.strip() and not x.startswith(("WARNING", "DEPRECATION"))]
    return "\n".join(f"    {line[:300]}" for line in kept[-_LINES_OF_FAILURE:])
