"""What the reader of one library's clues is made of."""

import ast
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..program import Program
from ..source import Source

#: Each sign that a program shows, with the first file that does.
Signs = dict[str, Source]
#: Releases, as pip spells them, with the signs that speak for them. The strongest come first.
Table = Mapping[str, Iterable[str]]


class Clue(NamedTuple):
    releases: str
    evidence: str
    #: Whether the program cannot run on other releases, so that a pin of one must be wrong.
    is_firm: bool


@dataclass(frozen=True)
class Reader:
    """A sign is a dotted name that the program uses, a text in it, or what `signs_in` yields."""

    library: str
    firm: Table = field(default_factory=dict)
    #: These may linger in unused corners, or have gone on working. A pin goes before them.
    hints: Table = field(default_factory=dict)
    #: It is called with each node of these kinds.
    kinds: tuple[type[ast.AST], ...] = ()
    signs_in: Callable[[ast.AST, Source], Iterable[str]] = lambda node, source: ()
    #: Takes away the signs that mean nothing in this program, and adds those of the whole.
    weigh: Callable[[Signs, Program], None] = lambda signs, program: None

    def clues(self, signs: Signs, program: Program) -> list[Clue]:
        signs = dict(signs)
        self.weigh(signs, program)
        return [
            Clue(releases, f"{signs[sign].path.name} uses {sign}", table is self.firm)
            for table in (self.firm, self.hints)
            for releases, wanted in table.items()
            for sign in [x for x in wanted if x in signs][:1]
        ]


def under(module: str, names: str) -> list[str]:
    return [f"{module}.{name}" for name in names.split()]


def drop(signs: Signs, *unwanted: str) -> None:
    for sign in unwanted:
        signs.pop(sign, None)
