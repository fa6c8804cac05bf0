"""The link between PyTensor's functions and gymport's way of running them.

Compiling a graph takes seconds, and NumPy runs it at once and, on a large batch, as fast. So C is
kept for graphs that are called very often on small arrays. Calls decide that and never the clock,
so that a seeded run repeats to the last bit.
"""

import traceback
from collections.abc import Callable
from typing import Any

from pytensor.compile.ops import DeepCopyOp
from pytensor.graph.fg import FunctionGraph
from pytensor.graph.traversal import walk
from pytensor.ifelse import IfElse
from pytensor.link.basic import Container
from pytensor.link.utils import map_storage
from pytensor.link.vm import VMLinker
from pytensor.tensor.elemwise import Elemwise
from pytensor.tensor.subtensor import AdvancedIncSubtensor, AdvancedIncSubtensor1, IncSubtensor

from . import compiler
from .program import FILE_NAME, NumPyProgram

# By then NumPy's cost for each call has added up to about what a first compilation takes.
OPERATIONS_BEFORE_COMPILING = 20_000_000
LARGEST_SIZE_TO_COMPILE = 2_000

_STEPS = Elemwise, IncSubtensor, AdvancedIncSubtensor, AdvancedIncSubtensor1

# The rewrites that are left out. Those that keep `log(softmax(x))` and its like stable stay.
_FOR_COMPILED_CODE = "BlasOpt", "fusion", "inplace"
# Without ShapeOpt, this takes an axis that broadcasts for a mismatch.
_UNSOUND = ("local_merge_alloc",)
_SLOWER_THAN_THEY_SAVE = (
    "ShapeOpt",
    "local_elemwise_alloc",
    "local_alloc_unary",
    "orthogonal_dot_transpose_to_eye",
    "useless_symmetric_transpose",
    "dot_diag_to_elemwise",
    "selection_dot_to_indexing",
)


def _is_in_place(graph: FunctionGraph, shared: Any, update: Any) -> bool:
    """Whether Theano wrote this update into the variable's array, which workers may have borrowed.

    It did for an element-wise step, unless the function also handed on the old value.
    """

    def stepped_from(x: Any) -> Any:
        return x.owner.inputs if x.owner and isinstance(x.owner.op, _STEPS) else ()

    def kept_in(x: Any) -> Any:
        passes_on = x.owner and (x.owner.op.view_map or isinstance(x.owner.op, DeepCopyOp))
        return x.owner.inputs[:1] if passes_on else ()

    return shared in walk([update], stepped_from) and shared not in walk(graph.outputs, kept_in)


class Machine:
    """Computes a graph's outputs from the cells that hold its inputs, as a PyTensor VM does."""

    allow_gc = True
    need_update_inputs = False

    def __init__(self, graph: FunctionGraph, storage_map: dict[Any, list[Any]]) -> None:
        self.storage_map = storage_map
        self._graph = graph
        self._inputs = [storage_map[x] for x in graph.inputs]
        self._outputs = [storage_map[x] for x in graph.outputs]
        self._updates = [
            (self._inputs[i], o, _is_in_place(graph, graph.inputs[i], graph.outputs[o]))
            for o, i in (graph.update_mapping or {}).items()
        ]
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
        for cell, position, in_place in self._updates:
            old, new = cell[0], values[position]
            if in_place and old.shape == new.shape and old.flags.writeable:
                old[...] = new
            else:
                cell[0] = new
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
        self.incompatible_rewrites += _FOR_COMPILED_CODE + _UNSOUND + _SLOWER_THAN_THEY_SAVE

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
