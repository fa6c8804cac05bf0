"""Tells the installed packages that are as old as the projects, and so count as part of them."""

import functools
import itertools
import os
import re
import sys
from pathlib import Path

from . import project_packages
from .real_modules import owner_of

_ENDED = "atari.py|baselines|chainer|gym|gym.retro|lasagne|mujoco.py|rllab|stable.baselines|theano"
# The providers stand on these, in whichever release is installed.
_LIVING = frozenset({"PIL", "gymnasium", "matplotlib", "numpy", "scipy", "shimmy", "torch"})
# Requirements that hold whatever the extras: a library that has ended, or an old release of one.
_NEEDS_AN_OLD_LIBRARY = re.compile(
    rf"^Requires-Dist: (({_ENDED})(?![\w.-])|(numpy|tensorflow)\W*(<\s*2|(<=?|==)\s*1\.))"
    r"(?!.*\bextra\b)",
    re.MULTILINE | re.IGNORECASE,
)
# Python 3.12 is of NumPy 2's time, and no old package could ask for 3.8.
_IS_KEPT_UP = re.compile(
    r"^(Requires-Python: .*>=? ?3\.([89]|\d\d)|Classifier: .* Python :: 3\.1[2-9])", re.MULTILINE
)
# Today's libraries import these only inside a function or a `try`.
_IS_OLD_SOURCE = re.compile(
    rf"\n(import|from) ({_ENDED}|tensorflow\.contrib|tensorflow\.compat\.v1)\b".encode()
)
_REMOVED_NAME = re.compile(rb"(np|numpy)\.(float|int|object|sctypes|asscalar|float_)\b(?![`'\"])")
_MOST_FILES = 200

#: For each file of named code, whether it is old. One process may hold code of both kinds.
named_files: dict[str, bool] = {}


def is_old_code(file: str | os.PathLike[str]) -> bool:
    """Whether a file is the project's own, or of an old package."""
    owner = owner_of(file)
    if owner == "user":
        if named_files and not named_files.get(os.path.realpath(file), True):
            return False
        return not any(map(_is_kept_up, _packages_on_the_path(Path(file))))
    return owner == "library" and is_old_library(file)


def _packages_on_the_path(file: Path) -> list[Path]:
    """`pip install --target` puts libraries into folders of any name."""
    return [place for place in (file, *file.parents) if str(place.parent) in sys.path]


@functools.cache
def _is_kept_up(package: Path) -> bool:
    return bool(_IS_KEPT_UP.search(_metadata(package.parent, package.name.removesuffix(".py"))))


def is_old_library(file: str | os.PathLike[str]) -> bool:
    if project_packages.holds(file):
        return True
    parts = Path(file).parts
    sites = [i for i, part in enumerate(parts[:-1]) if part in ("site-packages", "dist-packages")]
    return bool(sites) and _is_old(Path(*parts[: sites[-1] + 2]))


@functools.cache
def _is_old(package: Path) -> bool:
    """`package` is a folder or a module directly inside `site-packages`."""
    name = package.name.removesuffix(".py")
    if re.fullmatch(_ENDED, name):
        return True
    if name in _LIVING or _is_kept_up(package):
        return False
    if _NEEDS_AN_OLD_LIBRARY.search(_metadata(package.parent, name)):
        return True
    files = [package] if package.is_file() else package.rglob("*.py")
    return any(map(_shows_age, itertools.islice(files, _MOST_FILES)))


def _shows_age(file: Path) -> bool:
    source = b"\n" + _read(file)
    uses_numpy = b"import numpy" in source
    return bool(_IS_OLD_SOURCE.search(source) or (uses_numpy and _REMOVED_NAME.search(source)))


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""


def _metadata(site: Path, name: str) -> str:
    """`importlib.metadata` reads every list of files for this, which takes longer than a start."""
    infos = _distributions(site)
    info = infos.get(name.lower()) or _by_module(site).get(name)
    return _read(info / "METADATA").decode(errors="replace") if info else ""


@functools.cache
def _distributions(site: Path) -> dict[str, Path]:
    return {info.name.partition("-")[0].lower(): info for info in site.glob("*.dist-info")}


@functools.cache
def _by_module(site: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for name, info in _distributions(site).items():
        modules = _read(info / "top_level.txt").split()
        if not modules and not (site / name).is_dir():
            modules = re.findall(rb"^\w+", _read(info / "RECORD"), re.MULTILINE)
        found |= dict.fromkeys(map(os.fsdecode, modules), info)
    return found
