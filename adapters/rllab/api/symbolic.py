"""Placeholders for rllab's functions that build Theano or TensorFlow graphs.

Old files import these along with the rest, so they fail only when called.
"""

from collections.abc import Callable
from typing import Any, NoReturn


def needs_graph(name: str) -> Callable[..., NoReturn]:
    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        from gymport.envs.errors import MissingDependency

        raise MissingDependency(
            f"{name} builds a Theano or TensorFlow graph, and gymport runs none. Use its TRPO or "
            "VPG, or train on to_gymnasium(env) with a current library."
        )

    return refuse
