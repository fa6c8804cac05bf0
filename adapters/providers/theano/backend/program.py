"""Writes a graph out as one Python function of NumPy calls."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from pytensor.graph.basic import Apply, Constant, Variable
from pytensor.graph.fg import FunctionGraph
from pytensor.tensor.elemwise import Elemwise
from pytensor.tensor.math import Dot
from pytensor.tensor.type import TensorType

from .expressions import elementwise, expression

FILE_NAME = "<Theano function>"


class NumPyProgram:
    """`run` takes the values of the graph's inputs, and returns a list of its outputs.

    Line `n + 2` of its source computes `nodes[n]`.
    """

    def __init__(self, graph: FunctionGraph) -> None:
        self.nodes = graph.toposort()
        self._namespace: dict[str, Any] = {"np": np}
        self._names = {x: f"x{n}" for n, x in enumerate(graph.inputs)}
        # The variables whose arrays were made for them, and of which nothing is a view so far.
        self._unshared: set[Variable] = set()
        self._numbers = itertools.count()
        last_users = {x: node for node in self.nodes for x in node.inputs if x.owner}
        for output in graph.outputs:
            last_users.pop(output, None)
        statements = []
        for node in self.nodes:
            # Reused or freed at once, the arrays of a large batch stay in the processor's cache.
            spent = dict.fromkeys(x for x in node.inputs if last_users.get(x) is node)
            statement = self._statement(node, self._unshared.intersection(spent))
            freeing = f"; del {', '.join(map(self._name, spent))}" if spent else ""
            statements.append(statement + freeing)
        self._head = f"def run({', '.join(self._names[x] for x in graph.inputs)}):"
        self._statements = statements
        self._end = f"return [{', '.join(map(self._as_stored, graph.outputs))}]"
        self.run = self._define(statements)

    def run_checked(self, *values: Any) -> tuple[list[Any], float]:
        """Run it and refuse, as Theano did, to stretch an axis that is not broadcastable.

        Also returns the mean size of the arrays that element-wise operations read.
        """
        sizes = []

        def check(n: int, *inputs: Any) -> None:
            Elemwise._check_runtime_broadcast(self.nodes[n], inputs)
            sizes.append(max(x.size for x in inputs))

        name = self._bind(check)
        statements = [
            f"{name}({n}, {', '.join(map(self._name, node.inputs))}); {statement}"
            if isinstance(node.op, Elemwise)
            else statement
            for n, (node, statement) in enumerate(zip(self.nodes, self._statements, strict=True))
        ]
        outputs = self._define(statements)(*values)
        return outputs, sum(sizes) / max(len(sizes), 1)

    def node_at(self, line: int) -> Apply | None:
        return self.nodes[line - 2] if 0 <= line - 2 < len(self.nodes) else None

    def _define(self, statements: list[str]) -> Callable[..., list[Any]]:
        source = "\n    ".join([self._head, *statements, self._end])
        exec(compile(source, FILE_NAME, "exec"), self._namespace)
        # Theano's C code overflowed and divided by zero without a word.
        return np.errstate(all="ignore")(self._namespace.pop("run"))

    def _bind(self, value: Any) -> str:
        name = f"c{next(self._numbers)}"
        self._namespace[name] = value
        return name

    def _name(self, variable: Variable) -> str:
        if variable not in self._names:
            constant = isinstance(variable, Constant)
            name = self._bind(variable.data) if constant else f"v{next(self._numbers)}"
            self._names[variable] = name
        return self._names[variable]

    def _as_stored(self, variable: Variable) -> str:
        """NumPy gives a scalar where PyTensor expects an array without axes."""
        is_scalar = isinstance(variable.type, TensorType) and variable.type.ndim == 0
        return f"np.asarray({self._name(variable)})" if is_scalar else self._name(variable)

    def _statement(self, node: Apply, spare: set[Variable]) -> str:
        outputs = ", ".join(map(self._name, node.outputs))
        names = [self._name(x) for x in node.inputs]
        if isinstance(node.op, Elemwise):
            direct = elementwise(node, names, self._bind, spare)
        else:
            direct = expression(node.op, node, names, self._bind)
        if direct is None or node.op.view_map:
            self._unshared -= set(node.inputs)
        elif isinstance(node.op, Elemwise | Dot):
            self._unshared |= set(node.outputs)
        if direct is not None:
            return f"{outputs} = {direct}"
        inputs = ", ".join(map(self._as_stored, node.inputs))
        return f"{outputs}, = {self._bind(_own_code(node))}({inputs})"


def _own_code(node: Apply) -> Callable[..., list[Any]]:
    """The node's Python implementation, as a function."""
    cells: dict[Variable, list[Any]] = {x: [None] for x in (*node.inputs, *node.outputs)}
    computed = {x: [x in node.inputs] for x in cells}
    thunk = node.op.make_thunk(node, cells, computed, [])
    inputs, outputs = [cells[x] for x in node.inputs], [cells[x] for x in node.outputs]

    def run(*values: Any) -> list[Any]:
        for cell, value in zip(inputs, values, strict=True):
            cell[0] = value
        thunk()
        results = [cell[0] for cell in outputs]
        for cell in cells.values():
            cell[0] = None  # Or the next call would write into what this one returned.
        return results

    return run
