"""What is installed, and what an extra of gymport's still lacks."""

import functools
import importlib.metadata
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ..hook import project_packages

# Builds that supply the same module, and would overwrite each other.
_OTHER_BUILDS = {
    "tensorflow-cpu": ("tensorflow",),
    "opencv-python-headless": ("opencv-python", "opencv-contrib-python"),
    "pygame": ("pygame-ce",),
    "pygame-ce": ("pygame",),
}
PYTORCH = ("torch", "torchvision", "torchaudio")
_ON_PYTORCH = {*PYTORCH, "pytorch-optimizer", "sb3-contrib", "stable-baselines3"}
_PYTORCH_BUILDS = "https://download.pytorch.org/whl"


def installed_releases() -> dict[str, str]:
    """The release of each package in the running Python. Of two, the one that Python finds."""
    found = reversed([one.metadata for one in importlib.metadata.distributions()])
    return {canonicalize_name(one["Name"]): one["Version"] for one in found if one["Name"]}


def look_again() -> None:
    """Forget the answers so far, since something may have been installed."""
    for remembered in _remembered:
        remembered.cache_clear()


def known_extras() -> list[str]:
    return importlib.metadata.metadata("gymport").get_all("Provides-Extra") or []


@functools.cache
def requirements_of(extra: str | None, package: str = "gymport") -> list[Requirement]:
    """What an extra adds on this machine, or with None what the package itself requires."""
    found: list[Requirement] = []
    for one in map(Requirement, importlib.metadata.requires(package) or ()):
        is_core = one.marker is None or one.marker.evaluate({"extra": ""})
        if is_core == (extra is None) and (
            not one.marker or one.marker.evaluate({"extra": extra or ""})
        ):
            one.marker = None
            is_own = one.name == package
            found += (
                [x for y in one.extras for x in requirements_of(y, package)] if is_own else [one]
            )
    return found


def missing_of(extra: str) -> list[str]:
    """The requirements of an extra that the running Python does not meet."""
    return [str(one) for one in requirements_of(extra) if not is_met(one)]


@functools.cache
def is_met(requirement: Requirement) -> bool:
    for name in requirement.name, *_OTHER_BUILDS.get(requirement.name, ()):
        try:
            release = importlib.metadata.version(name)
        except importlib.metadata.PackageNotFoundError:
            continue
        further = (x for extra in requirement.extras for x in requirements_of(extra, name))
        return requirement.specifier.contains(release, True) and all(map(is_met, further))
    return False


def pypi_has_cuda() -> bool:
    """Whether PyPI's build of PyTorch for this system is the one for CUDA."""
    return sys.platform == "linux"


def pip_command(*arguments: str) -> str:
    """The shell command that installs into the running Python, whatever `pip` means there."""
    return shlex.join([sys.executable, "-m", "pip", "install", *arguments])


def pytorch_command(wanted: Sequence[str]) -> str | None:
    """The command for the parts of PyTorch among these, if their build is the user's to choose."""
    names = {canonicalize_name(Requirement(one).name) for one in wanted}
    torch = installed_releases().get("torch")
    parts = [
        x for x in PYTORCH if x in names or (x == "torch" and not torch and names & _ON_PYTORCH)
    ]
    build = torch.partition("+")[2] if torch else "cpu"
    # Another part has to come from where the installed PyTorch came from.
    if not parts or not pypi_has_cuda() or (not build and "torch" not in parts):
        return None
    same = [f"torch=={torch}"] * ("torch" not in parts)
    return pip_command(*parts, *same, "--index-url", f"{_PYTORCH_BUILDS}/{build or 'cpu'}")


def old_packages_at(place: Path) -> dict[str, importlib.metadata.Distribution]:
    """Those that `gymport run` puts on the path for this script."""
    found = importlib.metadata.distributions(path=project_packages.search_path(place))
    return {canonicalize_name(one.metadata["Name"]): one for one in found}


def has_old_package(requirement: str, place: Path) -> bool:
    """The right release in the running Python serves too, unless the project's own hides it."""
    wanted = Requirement(requirement)
    own = old_packages_at(place).get(canonicalize_name(wanted.name))
    return wanted.specifier.contains(own.version, True) if own else is_met(wanted)


_remembered = requirements_of, is_met
