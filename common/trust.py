"""What a stored policy may name. A pickle can name any function, and opening it calls that."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from .errors import UsageError

# A variable, so that a command's workers follow it.
_VARIABLE = "GYMPORT_TRUST"

_PLAIN = {
    "builtins": "bool bytearray bytes complex dict float frozenset int list object range set slice "
    "str tuple",
    "collections": "OrderedDict defaultdict deque",
    "copyreg": "_reconstructor",
    "pathlib": "PosixPath PurePosixPath WindowsPath",
    "torch": "device",
    "_codecs": "encode",
    "numpy": "dtype ndarray bool_ float16 float32 float64 int8 int16 int32 int64 uint8",
    "numpy.core.multiarray": "_reconstruct scalar",
    "numpy.core.numeric": "_frombuffer",
}
_SPELLINGS = {"__builtin__": "builtins", "copy_reg": "copyreg", "pathlib._local": "pathlib"}


class Untrusted(UsageError):
    def __init__(self, file: object, name: str) -> None:
        super().__init__(file, name)

    def __str__(self) -> str:
        return (
            f"{self.args[0]} asks for {self.args[1]}, which is neither a known part of a policy "
            "nor a class of the project in this folder. If you trust the file to run code, "
            "give --trust."
        )


def is_trusted() -> bool:
    return os.environ.get(_VARIABLE) == "1"


@contextmanager
def trusting(trust: bool) -> Iterator[None]:
    """With `trust`, the files that are opened meanwhile may run any code."""
    if not trust or is_trusted():
        yield
        return
    os.environ[_VARIABLE] = "1"
    try:
        yield
    finally:
        os.environ.pop(_VARIABLE, None)


def is_plain(module: str, name: str) -> bool:
    """Whether it builds only data."""
    module = _SPELLINGS.get(module, module).replace("numpy._core", "numpy.core")
    return name in _PLAIN.get(module, "").split()


def is_within(module: str, packages: Sequence[str]) -> bool:
    return "__main__" not in module and f"{module}.".startswith(tuple(f"{x}." for x in packages))


def is_projects(module: str, file: Path, folders: Sequence[Path] = ()) -> bool:
    """Whether a module lies in the working folder or in these, and did not come with the file."""
    roots = [Path.cwd().resolve(), *folders]
    root = module.partition(".")[0]
    installed = [x for x in sys.path if "-packages" in x]
    if root in sys.stdlib_module_names or PathFinder.find_spec(root, installed):
        return False
    if not all(map(str.isidentifier, module.split("."))):
        return False
    places = (x.joinpath(*module.split(".")) for x in roots)
    found = (x for y in places for x in (y / "__init__.py", y.with_suffix(".py")) if x.is_file())
    return any(not came_with(x, file, folders) for x in found)


def came_with(code: Path, file: Path, folders: Sequence[Path] = ()) -> bool:
    """Whether code lies in a stored file's folder, unless that holds the user's project."""
    beside = file.resolve().parent
    is_own_folder = any(x.is_relative_to(beside) for x in (Path.cwd().resolve(), *folders))
    return not is_own_folder and (code.parent.resolve() / code.name).is_relative_to(beside)


def known_class(
    module: str, name: str, load: Callable[[], Any], is_known: Callable[[str], bool]
) -> type | None:
    """The class, if both the module that is named and the one that defines it are known."""
    found = load() if name.isidentifier() and is_known(module) else None
    return found if isinstance(found, type) and is_known(found.__module__) else None
