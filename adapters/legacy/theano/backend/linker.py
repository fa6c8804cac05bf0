"""The link between PyTensor's functions and gymport's way of running them.

Compiling a graph takes seconds, and NumPy runs it at once and, on a large batch, as fast. So C is
kept for graphs that are called very often on small arrays. Calls decide that and never the clock,
so that a seeded run repeats to the last bit.
"""

import traceback
from collections.abc import Callable
from typing import Any

from pytensor.graph.fg import FunctionGraph
from pytensor.ifelse import IfElse
from pytensor.link.basic import Container
from pytensor.link.utils import map_storage
from pytensor.link.vm import VMLinker

from . import compiler
from .program import FILE_NAME, NumPyProgram

# By then NumPy's cost for each call has added up to about what a first compilation takes.
OPERATIONS_BEFORE_COMPILING = 20_000_000
LARGEST_SIZE_TO_COMPILE = 2_000

# The rewrites that are left out. Those that keep `log(softmax(x))` and its like stable stay.
_FOR_COMPILED_CODE = "BlasOpt", "fusion", "inplace"
_SLOWER_THAN_THEY_SAVE = (
    "ShapeOpt",
    "local_elemwise_alloc",
    "local_alloc_unary",
    "orthogonal_dot_transpose_to_eye",
    "useless_symmetric_transpose",
    "dot_diag_to_elemwise",
    "selection_dot_to_indexing",
)


class Machine:
    """Computes a graph's outputs from the cells that hold its inputs, as a PyTensor VM does."""

    allow_gc = True
    need_update_inputs = False

    def __init__(self, graph: FunctionGraph, storage_map: dict[Any, list[Any]]) -> None:
        self.storage_map = storage_map
        self._graph = graph
        self._inputs = [storage_map[x] for x in graph.inputs]
        self._outputs = [storage_map[x] for x in graph.outputs]
        self._updates = [(self._inputs[i], o) for o, i in (graph.update_mapping or {}).items()]
        self._program = NumPyProgram(graph)
        self._run: Callable[..., list[Any]] = self._first_run
        self._calls_until_compiled = -1

    def __call__(self) -> list[Any]:
        if self._calls_until_compiled == 0:
            self._run = compiler.compiled(self._graph) or self._run
        self._calls_until_compiled -= 1
        try:
            values = self._run(*[cell[0] for cell in self._inputs])
        except Exception as error:
            self._say_where(error)
            raise
        for cell, value in zip(self._outputs, values, strict=True):
            cell[0] = value
        for cell, position in self._updates:
            cell[0] = values[position]
        return values

    def _first_run(self, *values: Any) -> list[Any]:
        outputs, size = self._program.run_checked(*values)
        self._run = self._program.run
        if compiler.is_demanded():
            self._calls_until_compiled = 0
        elif size <= LARGEST_SIZE_TO_COMPILE:
            self._calls_until_compiled = OPERATIONS_BEFORE_COMPILING // (
                len(self._program.nodes) + 1
            )
        return outputs

    def _say_where(self, error: Exception) -> None:
        places = traceback.walk_tb(error.__traceback__)
        line = next((n for frame, n in places if frame.f_code.co_filename == FILE_NAME), 0)
        if node := self._program.node_at(line):
            traces = getattr(node.outputs[0].tag, "trace", None) or [[]]
            origin = "".join(traceback.format_list(traces[0])) or "  (not recorded)"
            error.add_note(f"The operation that failed is {node}. It was defined here:\n{origin}")


class NumPyLinker(VMLinker):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options | {"c_thunks": False})
        self.incompatible_rewrites += _FOR_COMPILED_CODE + _SLOWER_THAN_THEY_SAVE

    def make_thunk(
        self, input_storage: Any = None, output_storage: Any = None, storage_map: Any = None
    ) -> Any:
        graph = self.fgraph
        if any(isinstance(node.op, IfElse) for node in graph.apply_nodes):
            # Only PyTensor's own machine leaves out the branch that is not taken.
            return super().make_thunk(input_storage, output_storage, storage_map)
        inputs, outputs, storage_map = map_storage(
            graph, graph.toposort(), input_storage, output_storage, storage_map
        )
        return (
            Machine(graph, storage_map),
            [Container(*pair) for pair in zip(graph.inputs, inputs, strict=True)],
            [Container(*pair, readonly=True) for pair in zip(graph.outputs, outputs, strict=True)],
        )
