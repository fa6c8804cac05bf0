"""Every layer of the release derives from `Layer`, so that class is changed in place."""

from typing import Any

from lasagne.layers import Layer
from lasagne.utils import collect_shared_vars

__all__: list[str] = []

_start, _tagged_params = Layer.__init__, Layer.get_params


def _init(self: Any, incoming: Any, name: str | None = None) -> None:
    """The release refuses a length of -1, which rllab's recurrent networks have."""
    _start(self, (), name)
    self.input_layer = None if isinstance(incoming, tuple) else incoming
    self.input_shape = incoming if isinstance(incoming, tuple) else incoming.output_shape
    self.get_output_kwargs = []


def _get_params(self: Any, **tags: bool) -> list[Any]:
    return collect_shared_vars(_tagged_params(self, **tags))


Layer.__init__, Layer.get_params = _init, _get_params
