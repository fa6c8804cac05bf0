"""What Theano's variables and gradients did otherwise than PyTensor's.

PyTensor's own operations make most variables, so the differences are patched into its classes.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any

import pytensor
from pytensor import scalar, tensor
from pytensor.compile.sharedvalue import SharedVariable
from pytensor.graph.op import Op
from pytensor.tensor.variable import _tensor_py_operators as Operators

from ...hook.patches import Patches
from . import changes
from .configuration import config
from .flags import read_flags
from .functions import MODE


def restore_behaviour(patches: Patches) -> None:
    # `cxx` stays empty except while a function is being compiled, or PyTensor would compile more.
    patches.undo.enter_context(
        pytensor.config.change_flags(floatX=pytensor.config.floatX, mode=MODE, cxx="")
    )
    config.adopt(read_flags())

    for name in "__lt__", "__le__", "__gt__", "__ge__", "any", "all":
        patches.replace(Operators, name, counting(getattr(Operators, name)))
    for name in "var", "std":
        patches.replace(Operators, name, spread(getattr(tensor, name)))
    patches.replace(Operators, "__bool__", _is_true)
    patches.replace(Operators, "round", rounded)
    patches.replace(Operators, "flatten", flatten)
    patches.replace(SharedVariable, "default_update", _DEFAULT_UPDATE)
    patches.replace(tensor.TensorType, "__setstate__", _unpickle_type)
    patches.replace(Op, "__init_subclass__", classmethod(_adapt_op))
    for kind in scalar.Maximum, scalar.Minimum:
        patches.replace(kind, "pullback", _to_both_at_a_tie(kind.pullback))


def rounded(a: Any, mode: str | None = None) -> Any:
    default = "half_away_from_zero" if changes.ROUNDING.applies else "half_to_even"
    return tensor.round(a, mode or default)


def spread(function: Callable[..., Any]) -> Callable[..., Any]:
    """`var` or `std`, with the release's order of arguments."""

    def apply(input: Any, axis: Any = None, *others: Any, **named: Any) -> Any:
        order = ["keepdims"] if changes.DDOF.applies else ["ddof", "keepdims", "corrected"]
        return function(input, axis, **dict(zip(order, others, strict=False)), **named)

    return apply


def flatten(x: Any, outdim: int = 1, ndim: int | None = None) -> Any:
    return tensor.flatten(x, ndim or outdim)


def counting(test: Callable[..., Any]) -> Callable[..., Any]:
    """The test, with the release's type of result. PyTensor's own code keeps getting bool."""

    @functools.wraps(test, updated=())
    def apply(*args: Any, **kwargs: Any) -> Any:
        result, caller = test(*args, **kwargs), sys._getframe(1).f_globals.get("__name__", "")
        if caller.startswith("pytensor.") or not changes.COMPARISONS.applies:
            return result
        return result if result is NotImplemented else result.astype("int8")

    return apply


def _is_true(self: Any) -> bool:
    """Programs write `if mask:` to ask whether they were given one."""
    if self.owner and isinstance(getattr(self.owner.op, "scalar_op", None), scalar.Cast):
        self = self.owner.inputs[0]
    if self.owner and isinstance(getattr(self.owner.op, "scalar_op", None), _ORDERINGS):
        raise TypeError("A symbolic comparison has no truth value. Use theano.tensor.switch.")
    return True


_ORDERINGS = scalar.LT, scalar.LE, scalar.GT, scalar.GE


def _set_default_update(self: Any, value: Any) -> None:
    self._default_update = None if value is None else self.type.filter_variable(value)


# PyTensor's own warns that it is deprecated.
_DEFAULT_UPDATE = property(lambda self: vars(self).get("_default_update"), _set_default_update)


def _adapt_op(kind: Any) -> None:
    """A program's own operation has Theano's methods, which PyTensor calls in another way."""
    own = vars(kind)
    if "grad" in own and "pullback" not in own:
        kind.pullback = lambda self, inputs, outputs, gradients: self.grad(inputs, gradients)
    if (infer := own.get("infer_shape")) and len(inspect.signature(infer).parameters) == 3:
        kind.infer_shape = lambda self, graph, node, shapes: infer(self, node, shapes)


def _unpickle_type(self: Any, state: dict[str, Any]) -> None:
    """Theano's pickles have no `shape`."""
    self.__init__(state["dtype"], state.get("shape", state["broadcastable"]), state["name"])


def _to_both_at_a_tie(pullback: Callable[..., Any]) -> Callable[..., Any]:
    """PyTensor gives the gradient to the first argument alone, which halves it in PPO's loss."""

    def both(self: Any, inputs: Any, outputs: Any, gradients: Any) -> Any:
        if outputs[0].type in scalar.discrete_types or not changes.TIES.applies:
            return pullback(self, inputs, outputs, gradients)
        return [scalar.eq(outputs[0], x) * gradients[0] for x in inputs]

    return both
