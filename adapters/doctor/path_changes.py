"""The folders that a file itself puts on `sys.path`."""

import ast
import os
from collections.abc import Iterator

from ..hook.reading.source import Source
from .reading import called_name

_UNCHANGED = ("abspath", "realpath", "normpath", "resolve", "absolute", "str", "as_posix")


def added_folders(source: Source) -> Iterator[str]:
    """A folder that depends on the working folder is given as a relative path."""
    if not any(name.startswith("sys.path") for name in source.names):
        return
    values = _Values(source)
    for node in source.nodes:
        match node:
            case ast.Call(function, [*_, last]) if source.dotted(function).startswith("sys.path."):
                given = getattr(last, "elts", [last])
            case ast.AugAssign(target, _, ast.List(given)) if source.dotted(target) == "sys.path":
                pass
            case _:
                continue
        yield from (os.path.normpath(x) for x in map(values.of, given) if x is not None)


class _Values:
    """Works out the usual ways of spelling a path. Any other gives None."""

    def __init__(self, source: Source) -> None:
        self._source = source
        pairs = ((x.targets[0], x.value) for x in source.nodes if isinstance(x, ast.Assign))
        self._assigned = {name.id: value for name, value in pairs if isinstance(name, ast.Name)}

    def of(self, node: ast.expr) -> str | None:
        match node:
            case ast.Constant(str(text)):
                return text
            case ast.Name("__file__") | ast.Call(ast.Attribute(_, "getfile")):
                return str(self._source.path)
            case ast.Name(name) if name in self._assigned:
                value = self._assigned.pop(name)  # It may be defined through itself.
                found, self._assigned[name] = self.of(value), value
                return found
            case ast.Attribute(_, "pardir"):
                return ".."
            case ast.Attribute(inner, "parent"):
                return self._joined(inner, ast.Constant(".."))
            case ast.Subscript(ast.Attribute(inner, "parents"), ast.Constant(int(steps))):
                return self._joined(inner, ast.Constant("../" * (min(steps, 99) + 1)))
            case ast.BinOp(left, ast.Div(), right):
                return self._joined(left, right)
            case ast.BinOp(left, ast.Add(), right):
                start, end = self.of(left), self.of(right)
                return None if start is None or end is None else start + end
            case ast.Call(function, arguments):
                return self._called(function, arguments)
        return None

    def _called(self, function: ast.expr, arguments: list[ast.expr]) -> str | None:
        name = called_name(function)
        if name in ("getcwd", "cwd"):
            return "."
        if name == "dirname":
            return self._joined(*arguments, ast.Constant(".."))
        if name in ("join", "Path", *_UNCHANGED):
            return self._joined(*arguments or [getattr(function, "value", ast.Constant("."))])
        return None

    def _joined(self, *nodes: ast.expr) -> str | None:
        parts = [part for part in map(self.of, nodes) if part is not None]
        return os.path.normpath(os.path.join(*parts)) if len(parts) == len(nodes) else None
