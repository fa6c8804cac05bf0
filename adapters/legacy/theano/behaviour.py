"""What Theano's variables and gradients did otherwise than PyTensor's.

PyTensor's own operations make most variables, so the differences are patched into its classes.
"""

import inspect
from collections.abc import Callable
from typing import Any

import pytensor
from pytensor import scalar, tensor
from pytensor.compile.sharedvalue import SharedVariable
from pytensor.graph.op import Op
from pytensor.tensor.variable import _tensor_py_operators as Operators

from ..patches import Patches
from .configuration import config
from .flags import read_flags
from .functions import MODE


def restore_behaviour(patches: Patches) -> None:
    # `cxx` stays empty except while a function is being compiled, or PyTensor would compile more.
    patches.undo.enter_context(
        pytensor.config.change_flags(floatX=pytensor.config.floatX, mode=MODE, cxx="")
    )
    config.adopt(read_flags())

    for name in "__add__", "__radd__", "__sub__", "__rsub__", "__neg__":
        patches.replace(Operators, name, _counting(getattr(Operators, name)))
    patches.replace(Operators, "__bool__", _is_true)
    patches.replace(Operators, "round", round_half_away)
    patches.replace(Operators, "flatten", flatten)
    patches.replace(SharedVariable, "default_update", _DEFAULT_UPDATE)
    patches.replace(tensor.TensorType, "__setstate__", _unpickle_type)
    patches.replace(Op, "__init_subclass__", classmethod(_adapt_op))
    for kind in scalar.Maximum, scalar.Minimum:
        patches.replace(kind, "pullback", _to_both_at_a_tie(kind.pullback))


def round_half_away(a: Any, mode: str = "half_away_from_zero") -> Any:
    return tensor.round(a, mode)


def flatten(x: Any, outdim: int = 1, ndim: int | None = None) -> Any:
    return tensor.flatten(x, ndim or outdim)


def _counting(operator: Callable[..., Any]) -> Callable[..., Any]:
    """A comparison gave int8, so that `(x > 0) + (y > 0)` could be 2."""

    def apply(self: Any, *others: Any) -> Any:
        return operator(self.astype("int8") if self.dtype == "bool" else self, *others)

    return apply


def _is_true(self: Any) -> bool:
    """Programs write `if mask:` to ask whether they were given one."""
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
        if outputs[0].type in scalar.discrete_types:
            return pullback(self, inputs, outputs, gradients)
        return [scalar.eq(outputs[0], x) * gradients[0] for x in inputs]

    return both
