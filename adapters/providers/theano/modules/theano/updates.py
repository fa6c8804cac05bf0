from collections import OrderedDict
from typing import Any


class OrderedUpdates(OrderedDict):
    def __add__(self, other: Any) -> "OrderedUpdates":
        return OrderedUpdates([*self.items(), *dict(other).items()])

    def __radd__(self, other: Any) -> "OrderedUpdates":
        return OrderedUpdates(other) + self
