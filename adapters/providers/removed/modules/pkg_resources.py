"""The parts of `pkg_resources` that read versions, package data and entry points."""

import importlib
import importlib.metadata
import pkgutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from packaging.requirements import Requirement
from packaging.version import parse as parse_version

from gymport.adapters.hook.registry import providers_of

__all__ = [
    "Distribution",
    "DistributionNotFound",
    "EntryPoint",
    "VersionConflict",
    "get_distribution",
    "iter_entry_points",
    "parse_version",
    "require",
    "resource_exists",
    "resource_filename",
    "resource_listdir",
    "resource_stream",
    "resource_string",
]


class DistributionNotFound(Exception):
    pass


class VersionConflict(Exception):
    pass


class Distribution:
    def __init__(self, project_name: str, version: str) -> None:
        self.project_name, self.key, self.version = project_name, project_name.lower(), version
        self.parsed_version = parse_version(version)

    def __str__(self) -> str:
        return f"{self.project_name} {self.version}"


def _version(name: str) -> str:
    # A library that gymport provides has the version that it acts as.
    if any(provider.serves(name) and provider.file_of(name) for provider in providers_of(name)):
        return getattr(importlib.import_module(name), "__version__", "0")
    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        raise DistributionNotFound(f"The {name!r} distribution was not found.") from None


def get_distribution(requirement: str) -> Distribution:
    wanted = Requirement(requirement)
    found = Distribution(wanted.name, _version(wanted.name))
    if not wanted.specifier.contains(found.version, prereleases=True):
        raise VersionConflict(f"{found} is installed, and {requirement} is required.")
    return found


def require(*requirements: str) -> list[Distribution]:
    return [get_distribution(requirement) for requirement in requirements]


class EntryPoint:
    def __init__(self, name: str, target: str) -> None:
        self.name, self._target = name, target
        self.module_name, _, attributes = target.partition(":")
        self.attrs = tuple(filter(None, attributes.split(".")))

    @classmethod
    def parse(cls, line: str) -> "EntryPoint":
        name, _, target = line.partition("[")[0].partition("=")
        return cls(name.strip(), "".join(target.split()))

    def load(self, require: bool = True) -> Any:
        return pkgutil.resolve_name(self._target)

    resolve = load


def iter_entry_points(group: str, name: str | None = None) -> Iterator[EntryPoint]:
    for point in importlib.metadata.entry_points(group=group):
        if name in (None, point.name):
            yield EntryPoint.parse(f"{point.name} = {point.value}")


def _resource(module: str, name: str) -> Path:
    return Path(str(importlib.import_module(module).__file__)).parent / name


def resource_filename(module: str, name: str) -> str:
    return str(_resource(module, name))


def resource_exists(module: str, name: str) -> bool:
    return _resource(module, name).exists()


def resource_listdir(module: str, name: str) -> list[str]:
    return [path.name for path in _resource(module, name).iterdir()]


def resource_stream(module: str, name: str) -> IO[bytes]:
    return _resource(module, name).open("rb")


def resource_string(module: str, name: str) -> bytes:
    return _resource(module, name).read_bytes()
