"""Decides what goes into a program's original stack."""

import importlib.metadata
import platform
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from gymport.common.errors import UsageError

from ..hook.known_packages import known_packages
from ..hook.old_packages import OLD_PACKAGES
from ..hook.reading.deciding import summary
from ..hook.reading.requirements import Listed
from ..hook.stack import Stack, release_key
from . import companions
from .subject import Subject

_NEIGHBOURS = 4


class Unavailable(UsageError):
    """A stack that cannot be had."""


@dataclass(frozen=True)
class Wanted:
    name: str
    #: Requirements, of which the first that installs is taken.
    choices: tuple[str, ...]
    #: Whether the program cannot do without it.
    is_needed: bool
    #: Where pip should take it from instead, and for a folder what tells its states apart.
    source: str | None = None
    stamp: str = ""

    def __str__(self) -> str:
        return f"{self.name} from {self.source}" if self.source else self.choices[0]


@dataclass(frozen=True)
class Recipe:
    python: str
    packages: tuple[Wanted, ...]
    #: For whatever pip adds.
    bounds: tuple[str, ...]

    def __str__(self) -> str:
        return ", ".join([f"Python {self.python}", *map(str, self.packages)])


def recipe_for(
    subject: Subject, added: Sequence[Requirement], clones: Mapping[str, Path]
) -> Recipe:
    """`added` are the user's own requirements, and `clones` stand for pins to a git URL."""
    stack = subject.stack
    if summary(stack) is None:
        raise Unavailable(
            "This program is plainly today's, so it has no older stack. If it has one, name its "
            "releases with --pin."
        )
    if subject.uses_rllab and subject.rllab is None:
        raise Unavailable(
            "rllab was never on PyPI. Clone https://github.com/rll/rllab, and name the clone "
            "with --rllab PATH."
        )
    if any(x.startswith(("mujoco_py", "rllab.envs.mujoco")) for x in subject.launcher.imports):
        raise Unavailable(
            "It needs an old MuJoCo, which cannot be downloaded. If you have it, name the Python "
            "that has it with --python."
        )
    given = [Listed(canonicalize_name(x.name), str(x.specifier), url=x.url) for x in added]
    listed, own = subject.listed | {x.name: x for x in given}, [*(x.name for x in given), *clones]
    names = sorted({*_packages(subject), *own})
    packages = [_wanted(x, stack, listed.get(x), clones.get(x), x in own) for x in names]
    pinned = {x.name for x in packages if x.choices[0] != x.name}
    limits = [*companions.bounds(stack, names), *companions.RLLAB_BOUNDS * subject.uses_rllab]
    limits += [f"{x}<={y.release}.999" for x, y in stack.parts.items() if x != "python"]
    bounds = [x for x in limits if canonicalize_name(Requirement(x).name) not in pinned]
    return Recipe(_python(stack), tuple(packages), tuple(sorted(set(bounds))))


def _packages(subject: Subject) -> set[str]:
    names = ["numpy", *["rllab"] * subject.uses_rllab]
    for module in subject.outside_modules:
        names += _packages_of(module, subject)
    if "gym" in names:
        ids = companions.SIMULATORS.items()
        names += [name for pattern, name in ids if any(map(pattern.fullmatch, subject.words))]
    for name in names:  # The list grows as it is walked.
        brought = companions.BRINGS.get(name, "").split()
        if name == "keras" and "theano" in names and "tensorflow" not in names:
            brought = ["theano", "h5py"]
        names += [x for x in brought if x not in names]
    for start, end, user, name in companions.WITH_GYM:
        is_due = subject.stack.before("gym", end) and not subject.stack.before("gym", start)
        names += [name] * (is_due and user in names)
    return set(names) - {"rllab", *companions.NEVER}


def _packages_of(module: str, subject: Subject) -> list[str]:
    """Only what gymport knows or the project lists, since anybody may have taken another name."""
    root = module.partition(".")[0]
    if root in companions.PACKAGES:
        return [companions.PACKAGES[root]]
    if root in companions.BACKPORTS:
        return [companions.BACKPORTS[root]]
    if root in OLD_PACKAGES:
        needs = OLD_PACKAGES[root].needs.split()
        return [OLD_PACKAGES[root].name, *(x for y in needs for x in _packages_of(y, subject))]
    known = [
        x for one in (root, module.rpartition(".")[0], module) for x in known_packages(one)[:1]
    ]
    own = str(canonicalize_name(root))
    return [str(canonicalize_name(Requirement(x).name)) for x in known] or (
        [own] * (own in subject.listed and not subject.listed[own].is_conda)
    )


def _wanted(
    name: str, stack: Stack, listed: Listed | None, clone: Path | None, is_users: bool
) -> Wanted:
    release = stack.release(name) or companions.DEFAULTS.get(name)
    if release is None and name in companions.EXACT and not listed:
        release = _todays(name)
    url = stack.parts[name].url if name in stack.parts and not is_users else listed and listed.url
    # A wheel's address is of one Python and often of a build for CUDA.
    source, stamp = url if url and url.startswith("git+") else None, ""
    if clone is not None:
        source, stamp = _from_clone(clone, listed.url if listed else None)
    if is_users and listed and listed.specifier:
        return Wanted(name, (name + listed.specifier,), True, source, stamp)
    if release is None:
        choices = tuple(dict.fromkeys([name + (listed.specifier if listed else ""), name]))
        return Wanted(name, choices, is_users, source, stamp)
    major, minor, *_ = release_key(release)
    is_exact = name in companions.EXACT
    if name == "tensorflow" and platform.machine() == "x86_64" and sys.platform == "linux":
        has_cpu_build = release in ("1.15", "1.15.0") or (major, minor) >= (2, 1)
        name = "tensorflow-cpu" if has_cpu_build else name
    near = [f"=={major}.{minor + step}.*" for step in range(_NEIGHBOURS + 1)]
    others = near[: release.count(".") < 2] if is_exact else [*near, f"<={release}"]
    choices = tuple(name + x for x in [f"=={release}", *others])
    return Wanted(name, choices, name not in companions.DEFAULTS, source, stamp)


def _todays(name: str) -> str | None:
    """A library that the stack lacks is the installed one on gymport's side."""
    for one in name, f"{name}-cpu":
        for found in importlib.metadata.distributions(name=one):
            return found.version.partition("+")[0]
    return None


def _from_clone(clone: Path, pinned_url: str | None) -> tuple[str, str]:
    """The commit that the project pins, or else the folder as it is."""
    _, at, commit = (pinned_url or "").partition("#")[0].rpartition("/")[2].partition("@")
    if at and (clone / ".git").exists():
        command = ["git", "-C", str(clone), "rev-parse", "--verify", "-q", f"{commit}^{{commit}}"]
        found = subprocess.run(command, capture_output=True, text=True).stdout.strip()
        if not found:
            raise Unavailable(f"The project pins {commit}, which the clone in {clone} lacks.")
        return f"git+{clone.as_uri()}@{found}", ""
    files = [x for x in clone.rglob("*.py") if x.is_file()]
    return str(clone), f"{len(files)} {max((x.stat().st_mtime for x in files), default=0)}"


def _python(stack: Stack) -> str:
    """conda-forge has 2.7, and then 3.5 and later."""
    own = release_key(stack.release("python") or platform.python_version())[:2]
    return "{}.{}".format(*max(own, (2, 7) if own < (3,) else (3, 5)))
