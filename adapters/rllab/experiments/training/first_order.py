"""VPG's optimizer: epochs of gradient steps over minibatches."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from gymport.common.arguments import real_number, whole_number
from gymport.common.errors import UsageError

from ...api import logger
from ...api.serializable import Serializable
from ..models.parameters import Parameterized
from ..notices import unknown_keywords
from .objective import Inputs, Objective
from .updates import Adam, GradientDescent


class BatchDataset:
    """Minibatches, shuffled at the start and after each pass. A size of None draws nothing."""

    def __init__(
        self, inputs: Inputs, batch_size: int | None, extra_inputs: Inputs | None = None
    ) -> None:
        self._inputs, self._extra = list(inputs), list(extra_inputs or ())
        self._batch_size = batch_size
        self._order = np.arange(len(inputs[0]))
        self.update()

    @property
    def number_batches(self) -> int:
        return -(-len(self._order) // self._batch_size) if self._batch_size else 1

    def iterate(self, update: bool = True) -> Iterator[list[Any]]:
        size = self._batch_size or len(self._order)
        for start in range(0, len(self._order), size):
            chosen = self._order[start : start + size]
            yield [column[chosen] for column in self._inputs] + self._extra
        if update:
            self.update()

    def update(self) -> None:
        if self._batch_size is not None:
            np.random.shuffle(self._order)


class FirstOrderOptimizer(Serializable):
    """Stops after `max_epochs`, or once an epoch changes the loss by less than `tolerance`."""

    def __init__(
        self,
        update_method: Callable[..., Any] = Adam,
        learning_rate: float = 1e-3,
        max_epochs: int = 1000,
        tolerance: float = 1e-6,
        batch_size: int | None = 32,
        callback: Callable[..., Any] | None = None,
        verbose: bool = False,
        **kwargs: Any,
    ) -> None:
        Serializable.quick_init(self, locals())
        unknown_keywords(self, kwargs)
        self._update_method = update_method
        self._learning_rate = real_number("learning_rate", learning_rate)
        self._max_epochs = whole_number("max_epochs", max_epochs, 0, 10**9)
        if batch_size is not None:
            whole_number("The optimizer's batch_size", batch_size, 1, 10**9)
        self._tolerance, self._batch_size = tolerance, batch_size
        self._callback, self._verbose = callback, verbose
        self._new_rule()

    def _new_rule(self) -> GradientDescent:
        try:
            rule = self._update_method(learning_rate=self._learning_rate)
        except TypeError as error:
            raise UsageError(f"The update method cannot take its settings: {error}.") from error
        if not isinstance(rule, GradientDescent):
            raise UsageError(
                f"{self._update_method!r} is not an update method that gymport has. "
                "Use one of lasagne.updates, such as adam or sgd."
            )
        return rule

    def update_opt(self, loss: Callable[..., Any], target: Parameterized) -> None:
        """Set the problem. The rule's running averages then last from one update to the next."""
        self._loss, self._rule = Objective(loss, target), self._new_rule()

    def loss(self, inputs: Inputs, extra_inputs: Inputs | None = None) -> float:
        return self._loss.value(inputs, extra_inputs or ())

    def optimize(
        self,
        inputs: Inputs,
        extra_inputs: Inputs | None = None,
        callback: Callable[..., Any] | None = None,
    ) -> None:
        objective, started = self._loss, time.time()
        loss = self.loss(inputs, extra_inputs)
        dataset = BatchDataset(inputs, self._batch_size)
        for epoch in range(self._max_epochs):
            for batch in dataset.iterate():
                change = self._rule(objective.gradient(batch, extra_inputs or ()))
                objective.target.set_param_values(objective.parameters() + change, trainable=True)
            loss, before = self.loss(inputs, extra_inputs), loss
            if self._verbose:
                logger.log(f"epoch {epoch}: loss {loss:g}")
            report = {
                "loss": loss,
                "params": objective.parameters(),
                "itr": epoch,
                "elapsed": time.time() - started,
            }
            if self._callback:
                self._callback(report)
            if callback:
                callback(**report)
            if abs(loss - before) < self._tolerance:
                return
