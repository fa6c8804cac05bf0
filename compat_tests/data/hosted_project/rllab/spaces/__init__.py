from rllab.spaces.base import Space


class Box(Space):
    def __init__(self, low, high):
        self.low, self.high, self.shape, self.flat_dim = low, high, low.shape, low.size

    def contains(self, x):
        return bool((self.low <= x).all() and (x <= self.high).all())


class Discrete(Space):
    def __init__(self, n):
        self.n = self.flat_dim = n


class Product(Space):
    def __init__(self, components):
        self.components, self.flat_dim = components, sum(x.flat_dim for x in components)
