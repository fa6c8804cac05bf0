"""Placeholders for rllab's functions that build Theano or TensorFlow graphs.

Old files import these along with the rest, so they fail only when called.
"""

from collections.abc import Callable
from typing import Any, NoReturn

from gymport.common.errors import MissingDependency

from ...hook.rllab_choice import INSTALL_COMMAND

HOW_TO_HOST = (
    f"host the whole of rllab: {INSTALL_COMMAND}, and run with --rllab PATH, where PATH holds the "
    "project's copy or a clone of rll/rllab."
)


def needs_graph(name: str) -> Callable[..., NoReturn]:
    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise MissingDependency(
            f"{name} builds a Theano or TensorFlow graph, and the built-in rllab runs none. For "
            f"those, {HOW_TO_HOST}"
        )

    return refuse
