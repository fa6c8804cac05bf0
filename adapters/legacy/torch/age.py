"""Tells from its files whether a program plainly dates from PyTorch 1 or earlier."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from ..program import Program, Source

_REMOVED = "btrifact btrisolve eig gels gesv lstsq matrix_rank potrf potri potrs solve symeig trtrs"
_INITIALISERS = "constant normal orthogonal uniform xavier_normal xavier_uniform kaiming_normal"
_OLD_NAMES = {
    "torch._six",
    "torch.autograd.Variable",
    "torch.nn.utils.clip_grad_norm",
    *(f"torch.{name}" for name in _REMOVED.split()),
    *(f"torch.nn.init.{name}" for name in _INITIALISERS.split()),
}
_REQUIREMENTS = "requirements.txt", "environment.yml", "setup.py", "pyproject.toml"
_OLD_PIN = re.compile(r"""\b(?:py)?torch ?(?:[=~<]?= ?["']?\^?[01]\.[\d.]*|< ?[12](?:\.0)*\b)""")


def sign_of_age(program: Program) -> str | None:
    """The first thing that shows its age, such as "train.py uses torch.symeig"."""
    users = [x for x in program.sources if any(n.partition(".")[0] == "torch" for n in x.imports)]
    signs = (f"{source.path.name} uses {sign}" for source in users for sign in _signs(source))
    return (next(signs, None) or next(_pins(program), None)) if users else None


def _signs(source: Source) -> Iterator[str]:
    yield from sorted(source.names & _OLD_NAMES)
    for node in source.nodes:
        match node:
            case ast.Attribute(attr="_grad", ctx=ast.Store()):
                yield "._grad"
            case ast.keyword(arg="volatile"):
                yield "volatile="
            case ast.Call(func=ast.Attribute(attr="addcmul_" | "addcdiv_" as name), args=[_, _, _]):
                yield f"the old arguments of {name}"


def _pins(program: Program) -> Iterator[str]:
    for folder in program.folder, Path.cwd():
        for file in filter(Path.is_file, (folder / name for name in _REQUIREMENTS)):
            if pin := _OLD_PIN.search(file.read_text("utf-8", "replace")):
                yield f"{file.name} asks for {pin[0]}"
