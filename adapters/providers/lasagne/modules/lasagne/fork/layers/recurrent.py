"""The release's classes make the weights. The steps are here, since the fork changed them.

It added `only_return_final` and first states that come from layers, and it moved the peephole of
the LSTM's output gate ahead of the nonlinearity.
"""

import inspect
from collections.abc import Callable
from typing import Any

import theano
from theano import tensor

from lasagne import init, nonlinearities
from lasagne.layers import DenseLayer, InputLayer, Layer, get_output, recurrent

__all__ = ["CustomRecurrentLayer", "GRULayer", "LSTMLayer", "RecurrentLayer"]

_UNIFORM, _ZEROS = init.Uniform(), init.Constant(0.0)
Step = Callable[..., list[Any]]


class _Recurrence(recurrent.MergeLayer):
    _states: tuple[str, ...] = ("hid_init",)

    def __init__(self, *args: Any, only_return_final: bool = False, **kwargs: Any) -> None:
        call = inspect.signature(super().__init__).bind(*args, **kwargs)
        given = call.arguments
        given.setdefault("learn_init", False)
        shape = self._state_shape(given)
        starts = {name: given.get(name, _ZEROS) for name in self._states}
        # The release makes no parameter for a state that it is given as a variable.
        given.update(dict.fromkeys(self._states, tensor.zeros(shape)))
        super().__init__(*call.args, **call.kwargs)
        self.only_return_final = only_return_final
        self.mask_incoming_index = 1 if len(self.input_layers) > 1 else -1
        for name, start in starts.items():
            if isinstance(start, Layer):
                self.input_layers.append(start)
                self.input_shapes.append(start.output_shape)
            else:
                start = self.add_param(
                    start, shape, name, trainable=self.learn_init, regularizable=False
                )
            setattr(self, name, start)

    def _state_shape(self, arguments: dict[str, Any]) -> tuple[int, ...]:
        return 1, arguments["num_units"]

    def _stepper(self, sequence: Any, **kwargs: Any) -> tuple[Any, Step]:
        """What to step through, time first, and the function from an item and states to states."""
        raise NotImplementedError

    def _clipped(self, x: Any) -> Any:
        limit = self.grad_clipping
        return theano.gradient.grad_clip(x, -limit, limit) if limit else x

    def _stacked(self, prefix: str, gates: tuple[str, ...]) -> Any:
        return tensor.concatenate([getattr(self, prefix + gate) for gate in gates], -1)

    def _split(self, x: Any, count: int) -> list[Any]:
        return [x[:, n * self.num_units : (n + 1) * self.num_units] for n in range(count)]

    def _first_state(self, start: Any, inputs: Any) -> Any:
        if isinstance(start, Layer):
            return inputs[self.input_layers.index(start)]
        return tensor.repeat(start, inputs[0].shape[0], 0)

    def get_output_shape_for(self, input_shapes: Any) -> tuple[Any, ...]:
        shape = super().get_output_shape_for(input_shapes)
        return shape[:1] + shape[2:] if self.only_return_final else shape

    def get_output_for(self, inputs: Any, **kwargs: Any) -> Any:
        items, step = self._stepper(inputs[0].swapaxes(0, 1), **kwargs)

        def masked_step(item: Any, mask: Any, *states: Any) -> list[Any]:
            pairs = zip(step(item, *states), states, strict=True)
            return [
                tensor.switch(tensor.shape_padright(mask, x.ndim - 1), x, old) for x, old in pairs
            ]

        has_mask = self.mask_incoming_index > 0
        states, _ = theano.scan(
            masked_step if has_mask else step,
            [items, inputs[1].T] if has_mask else [items],
            [self._first_state(getattr(self, name), inputs) for name in self._states],
            truncate_gradient=self.gradient_steps,
            go_backwards=self.backwards,
        )
        hidden = states[-1] if isinstance(states, list) else states
        if self.only_return_final:
            return hidden[-1]
        return (hidden[::-1] if self.backwards else hidden).swapaxes(0, 1)


class CustomRecurrentLayer(_Recurrence, recurrent.CustomRecurrentLayer):
    def _state_shape(self, arguments: dict[str, Any]) -> tuple[int, ...]:
        return 1, *arguments["hidden_to_hidden"].output_shape[1:]

    def _stepper(self, sequence: Any, **kwargs: Any) -> tuple[Any, Step]:
        if self.precompute_input:
            steps, batch, *features = sequence.shape
            rows = get_output(self.input_to_hidden, sequence.reshape((-1, *features)), **kwargs)
            sequence = rows.reshape((steps, batch, *tuple(rows.shape)[1:]))

        def step(item: Any, hidden: Any) -> list[Any]:
            if not self.precompute_input:
                item = get_output(self.input_to_hidden, item, **kwargs)
            total = get_output(self.hidden_to_hidden, hidden, **kwargs) + item
            return [self.nonlinearity(self._clipped(total))]

        return sequence, step


class RecurrentLayer(CustomRecurrentLayer):
    def __init__(
        self,
        incoming: Any,
        num_units: int,
        W_in_to_hid: Any = _UNIFORM,
        W_hid_to_hid: Any = _UNIFORM,
        b: Any = _ZEROS,
        nonlinearity: Any = nonlinearities.rectify,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        prefix = f"{kwargs['name']}." if "name" in kwargs else ""

        def linear(name: str, features: Any, W: Any, b: Any) -> Any:
            return DenseLayer(
                InputLayer((None, *features)), num_units, W, b, None, name=prefix + name
            )

        shape = incoming if isinstance(incoming, tuple) else incoming.output_shape
        inward = linear("input_to_hidden", shape[2:], W_in_to_hid, b)
        around = linear("hidden_to_hidden", [num_units], W_hid_to_hid, None)
        self.W_in_to_hid, self.W_hid_to_hid, self.b = inward.W, around.W, inward.b
        super().__init__(incoming, inward, around, nonlinearity, *args, **kwargs)


class LSTMLayer(_Recurrence, recurrent.LSTMLayer):
    _states = "cell_init", "hid_init"

    def _stepper(self, sequence: Any, **kwargs: Any) -> tuple[Any, Step]:
        gates = "ingate", "forgetgate", "cell", "outgate"
        W_in, W_hid, b = (
            self._stacked(prefix, gates) for prefix in ("W_in_to_", "W_hid_to_", "b_")
        )

        def opening(gate: str, total: Any, cell: Any) -> Any:
            if self.peepholes:
                total += cell * getattr(self, f"W_cell_to_{gate}")
            return getattr(self, f"nonlinearity_{gate}")(total)

        def step(item: Any, cell: Any, hidden: Any) -> list[Any]:
            admit, keep, news, show = self._split(self._clipped(item + hidden.dot(W_hid)), 4)
            admitted = opening("ingate", admit, cell) * self.nonlinearity_cell(news)
            cell = opening("forgetgate", keep, cell) * cell + admitted
            return [cell, opening("outgate", show, cell) * self.nonlinearity(cell)]

        return sequence.flatten(3).dot(W_in) + b, step


class GRULayer(_Recurrence, recurrent.GRULayer):
    def _stepper(self, sequence: Any, **kwargs: Any) -> tuple[Any, Step]:
        gates = "resetgate", "updategate", "hidden_update"
        W_in, W_hid, b = (
            self._stacked(prefix, gates) for prefix in ("W_in_to_", "W_hid_to_", "b_")
        )

        def step(item: Any, hidden: Any) -> list[Any]:
            item = self._clipped(item)
            seen = self._split(item if self.precompute_input else item.dot(W_in) + b, 3)
            recalled = self._split(self._clipped(hidden.dot(W_hid)), 3)
            reset = self.nonlinearity_resetgate(recalled[0] + seen[0])
            share = self.nonlinearity_updategate(recalled[1] + seen[1])
            proposal = self.nonlinearity_hid(self._clipped(seen[2] + reset * recalled[2]))
            return [(1 - share) * hidden + share * proposal]

        sequence = sequence.flatten(3)
        return sequence.dot(W_in) + b if self.precompute_input else sequence, step
