"""The methods of NumPy's generators as they were. Each gets the one that it replaces first."""

from typing import Any

import numpy as np

from .arguments import Function
from .svd_signs import old_signs


def single_draw(today: Function, generator: Any, /, *args: Any, **kwargs: Any) -> Any:
    drawn = today(generator, *args, **kwargs)
    has_size = (args[2] if len(args) > 2 else kwargs.get("size")) is not None
    return drawn.item() if not has_size and getattr(drawn, "size", 0) == 1 else drawn


def choice(today: Function, generator: Any, /, *args: Any, **kwargs: Any) -> Any:
    try:
        return today(generator, *args, **kwargs)
    except ValueError as error:
        if "contain NaN" not in str(error):
            raise
    named = dict(zip(("a", "size", "replace", "p"), args, strict=False)) | kwargs
    return today(generator, **named | {"p": np.eye(1, len(named["p"]))[0]})


def multinomial(today: Function, generator: Any, /, n: Any, pvals: Any, size: Any = None) -> Any:
    """A probability below zero never won, but used up a random number, which zero does not."""
    pvals = np.asarray(pvals, float)
    return today(generator, n, np.where(pvals < 0, 1e-300, pvals), size)


def multivariate_normal(
    today: Function, generator: Any, /, mean: Any, cov: Any, size: Any = None, *args: Any, **kw: Any
) -> Any:
    drawn = today(generator, mean, cov, size, *args, **kw)
    cov = np.asarray(cov, float)
    left, _, right = np.linalg.svd(cov)
    turned = right[old_signs(cov, left) < 0]
    return drawn - 2 * (drawn - mean) @ turned.T @ turned if len(turned) else drawn
