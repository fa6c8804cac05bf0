"""One walk over a program, which feeds every reader of clues."""

import ast
import functools
from collections.abc import Iterable

from ...old_module import lineage
from ...rllab_choice import hosted_rllab
from ..program import Program
from ..source import Source, once_for_each_file
from .arrays import NUMPY, SCIPY, THEANO
from .gym import GYM, GYMNASIUM, SB3
from .python import PYTHON
from .reader import Clue, Signs
from .tensorflow import KERAS, TENSORFLOW
from .torch import TORCH

READERS = (PYTHON, NUMPY, SCIPY, GYM, GYMNASIUM, SB3, TORCH, TENSORFLOW, KERAS, THEANO)
_READERS_OF = {
    kind: [x for x in READERS if kind in x.kinds] for one in READERS for kind in one.kinds
}


def clues_of(program: Program) -> dict[str, list[Clue]]:
    """For each library, what the program's code shows of its release, the strongest first."""
    signs = signs_of(program.sources)
    return {reader.library: reader.clues(signs, program) for reader in READERS}


def signs_of(sources: Iterable[Source]) -> Signs:
    sources = telling(sources)
    signs: Signs = {}
    for source in sources:
        signs = dict.fromkeys(_signs_in(source), source) | signs
    # A module of the project is not the library of its name. rllab is, wherever it lies.
    own = {source.module for source in sources if not _is_of_rllab(source)} - {"gym", "sandbox"}
    return {sign: x for sign, x in signs.items() if sign.partition(".")[0] not in own}


def telling(sources: Iterable[Source]) -> list[Source]:
    """Without the files of a copy of rllab that do not run, or whose imports say nothing."""
    # rllab seeds TensorFlow in `ext` whenever it is installed, also for a Theano program.
    unread = {"rllab.misc.ext"} if hosted_rllab() else {"rllab", "sandbox.rocky"}
    return [source for source in sources if unread.isdisjoint(lineage(source.module))]


def _is_of_rllab(source: Source) -> bool:
    return not {"rllab", "sandbox.rocky"}.isdisjoint(lineage(source.module))


@functools.cache
def _telling_texts() -> frozenset[str]:
    """Env ids and the keys of an info. A text that spells a module's name is not a use of it."""
    tables = [table for reader in (GYM, GYMNASIUM) for table in (reader.firm, reader.hints)]
    signs = (sign for table in tables for group in table.values() for sign in group)
    return frozenset(sign for sign in signs if not {".", " ", "="} & set(sign))


@once_for_each_file
def _signs_in(source: Source) -> set[str]:
    found = {x for name in source.names_in(source.sure_nodes) for x in lineage(name)}
    if _is_of_rllab(source):  # It caters to many releases, and is older than a project on it.
        return {name for name in found if name.startswith("tensorflow")}
    for node in source.sure_nodes:
        if isinstance(node, ast.Constant) and node.value in _telling_texts():
            found.add(str(node.value))
        for reader in _READERS_OF.get(type(node), ()):
            found.update(reader.signs_in(node, source))
    return found
