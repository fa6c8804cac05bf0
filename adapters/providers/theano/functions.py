"""`theano.function`, and the mode in which it builds."""

import functools
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pytensor
from pytensor.compile import SharedVariable, executor
from pytensor.compile.maker import FunctionMaker
from pytensor.compile.mode import Mode, optdb
from pytensor.graph.rewriting.basic import in2out, node_rewriter
from pytensor.link.basic import Container
from pytensor.scalar import Cast
from pytensor.tensor.elemwise import Elemwise
from pytensor.tensor.type import TensorType

from .backend.linker import NumPyLinker


class In(pytensor.In):
    """An input that may have a default value."""

    def __init__(
        self, variable: Any, name: str | None = None, value: Any = None, **options: Any
    ) -> None:
        is_storage = isinstance(value, SharedVariable | Container)
        super().__init__(variable, name, value if is_storage else None, **options)
        self.default = None if is_storage else value


def _converter(cell: Container) -> Callable[[Any], Any]:
    """Makes an argument into what its input takes, or raises."""
    kind = cell.type
    general = functools.partial(kind.filter, strict=cell.strict, allow_downcast=cell.allow_downcast)
    if cell.strict or not cell.allow_downcast or type(kind) is not TensorType or any(kind.shape):
        return general

    def convert(value: Any) -> Any:
        array = np.asarray(value).astype(kind.numpy_dtype, copy=False)
        return array if array.ndim == kind.ndim else general(value)

    return convert


class Function(executor.Function):
    """PyTensor's function, with a short way through the checks for the usual kind of call."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        given = [cell for cell in self.input_storage if not cell.implicit]
        plain = all(cell.required for cell in given) and not self._potential_aliased_input_groups
        self._given = [(cell.storage, _converter(cell)) for cell in given] if plain else None
        self.fn = self.vm

    def _validate_inputs(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        if self._given is not None and len(args) == len(self._given) and not kwargs:
            try:
                for (storage, convert), value in zip(self._given, args, strict=False):
                    storage[0] = convert(value)
                return
            except (TypeError, ValueError):
                pass  # The long way fails too, and names the argument.
        left_out = self.maker.inputs[len(args) :]
        defaults = {
            x.name or x.variable: x.default
            for x in left_out
            if isinstance(x, In) and x.default is not None
        }
        super()._validate_inputs(args, defaults | kwargs)

    def __reduce__(self) -> Any:
        return executor._pickle_Function(self)


class NamedOutputs:
    """A function that was given a dict of outputs, and so returns one."""

    def __init__(self, function: Function, keys: list[str]) -> None:
        self.function = function
        self.output_keys = keys

    def __call__(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return dict(zip(self.output_keys, self.function(*args, **kwargs), strict=True))

    def __getattr__(self, name: str) -> Any:
        if name == "function":
            raise AttributeError(name)
        return getattr(self.function, name)


class OldMode(Mode):
    @property
    def function_maker(self) -> Any:
        return functools.partial(FunctionMaker, function_class=Function)


@node_rewriter([Elemwise])
def _bytes_as_floats(graph: Any, node: Any) -> Any:
    """Later rewrites move a product's sign onto one factor, where a byte would wrap around."""
    dtype, given = node.outputs[0].dtype, node.inputs
    if dtype.startswith("float") and not isinstance(node.op.scalar_op, Cast):
        inputs = [x.astype(dtype) if x.dtype.startswith("uint") else x for x in given]
        return node.op.make_node(*inputs).outputs if inputs != given else None
    return None


optdb.register("bytes_as_floats", in2out(_bytes_as_floats), position=0.9)
MODE = OldMode(NumPyLinker(), "fast_run").including("bytes_as_floats")


def function(
    inputs: Any,
    outputs: Any = None,
    mode: Any = None,
    updates: Any = None,
    givens: Any = None,
    no_default_updates: Any = False,
    accept_inplace: bool = False,
    name: str | None = None,
    rebuild_strict: bool = True,
    allow_input_downcast: bool | None = None,
    profile: Any = None,
    on_unused_input: str | None = None,
) -> Any:
    keys = sorted(outputs) if isinstance(outputs, dict) else None
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The no_default_updates parameter")
        built = pytensor.function(
            inputs,
            outputs if keys is None else [outputs[key] for key in keys],
            mode=mode if isinstance(mode, Mode) else MODE,
            updates=updates,
            givens=givens,
            no_default_updates=no_default_updates,
            accept_inplace=accept_inplace,
            name=name,
            rebuild_strict=rebuild_strict,
            allow_input_downcast=allow_input_downcast,
            on_unused_input=on_unused_input,
        )
    return built if keys is None else NamedOutputs(built, keys)
