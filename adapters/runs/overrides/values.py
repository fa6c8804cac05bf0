"""Turns what a user typed after `=` into Python, in the light of the value that it replaces."""

import ast
import re
from collections.abc import Collection

from gymport.common.errors import UsageError

# As text these would all be true.
_SPELLINGS = {"true": "True", "false": "False", "none": "None", "null": "None", "inf": "1e999"}


def as_python(typed: str, old: str, names: Collection[str]) -> str:
    """One line of ASCII that every Python reads. `names` are those that the file uses."""
    was_text = re.match(r"""[uUrRbBf]*["']""", old)
    was_number = re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?|True|False", old)
    if was_text and not re.match(r"""["'\[({]|(None|True|False)$""", typed):
        return ascii(typed)
    tree = _expression(_SPELLINGS.get(typed.lower(), typed))
    if tree is None or not _is_code(tree, names):
        if was_number:
            raise UsageError(f"{typed!r} cannot take the place of {old}. Give a value like that.")
        return ascii(typed)
    number = tree.value if isinstance(tree, ast.Constant) else None
    if isinstance(number, float) and number.is_integer():
        is_count = old.isdigit() or old.startswith("int(") or not old
        if is_count and "e" in typed.lower():  # 1e4 is how people write 10000.
            return str(int(number))
    return ast.unparse(tree).encode("ascii", "backslashreplace").decode()


def as_variants(python: str) -> str:
    """A list or a range stands for several variants, and anything else for one."""
    return python if is_several(python) else f"[{python}]"


def is_several(python: str) -> bool:
    return python.startswith(("[", "range("))


def _expression(typed: str) -> ast.expr | None:
    try:
        return ast.parse(typed.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _is_code(tree: ast.expr, names: Collection[str]) -> bool:
    """`tf.nn.tanh` is code in a file that uses `tf`, and `CartPole-v0` or `data/run` is text."""
    wanted = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    return all(name in names or name in ("dict", "float", "int", "range") for name in wanted)
