from typing import Any

import theano
from theano import tensor

from lasagne.fork.layers.special import ONES, ZEROS, SharingLayer, take_nonlinearity
from lasagne.layers import NonlinearityLayer

__all__ = ["BatchNormLayer", "batch_norm"]


class BatchNormLayer(SharingLayer):
    def __init__(
        self,
        incoming: Any,
        axes: Any = "auto",
        epsilon: float = 1e-4,
        alpha: float = 0.1,
        mode: str = "low_mem",
        beta: Any = ZEROS,
        gamma: Any = ONES,
        mean: Any = ZEROS,
        inv_std: Any = ONES,
        **kwargs: Any,
    ) -> None:
        super().__init__(incoming, axes, **kwargs)
        self.axes, self.epsilon, self.alpha, self.mode = self.shared_axes, epsilon, alpha, mode
        self.beta = self.add_shared(beta, "beta")
        self.gamma = self.add_shared(gamma, "gamma", regularizable=True)
        self.mean = self.add_shared(mean, "mean", trainable=False)
        self.inv_std = self.add_shared(inv_std, "inv_std", trainable=False)

    def spread(self, param: Any) -> Any:
        return tensor.expand_dims(param, self.axes)  # The original's pickles have only `axes`.

    def get_output_for(
        self,
        input: Any,
        deterministic: bool = False,
        batch_norm_use_averages: bool | None = None,
        batch_norm_update_averages: bool | None = None,
        **kwargs: Any,
    ) -> Any:
        use = deterministic if batch_norm_use_averages is None else batch_norm_use_averages
        update = (
            not deterministic if batch_norm_update_averages is None else batch_norm_update_averages
        )

        def statistic(average: Any, of_batch: Any) -> Any:
            value = average if use else of_batch
            if update:
                # A twin shares the storage, so only the functions that use this graph update it.
                twin = theano.clone(average, share_inputs=False)
                twin.default_update = (1 - self.alpha) * twin + self.alpha * of_batch
                value = value + 0 * twin
            return self.spread(value)

        mean = statistic(self.mean, input.mean(self.axes))
        scale = statistic(self.inv_std, 1 / tensor.sqrt(input.var(self.axes) + self.epsilon))
        scaled = (input - mean) * (scale if self.gamma is None else self.spread(self.gamma) * scale)
        return scaled if self.beta is None else scaled + self.spread(self.beta)


def batch_norm(layer: Any, **kwargs: Any) -> Any:
    """Normalise a layer ahead of its nonlinearity. It loses its bias, which would cancel out."""
    nonlinearity = take_nonlinearity(layer)
    if getattr(layer, "b", None) is not None:
        layer.params.pop(layer.b)
        layer.b = None
    normalised = BatchNormLayer(layer, **kwargs)
    return normalised if nonlinearity is None else NonlinearityLayer(normalised, nonlinearity)
