"""The calls with which tf launchers set up TensorFlow. There is nothing to set up."""

from contextlib import AbstractContextManager, nullcontext
from types import SimpleNamespace
from typing import Any

from ...api.symbolic import needs_graph

_INITIALIZER = object()


class Session:
    """Lets `with tf.Session() as sess: algo.train(sess)` run."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *error: Any) -> None:
        pass

    def as_default(self) -> "Session":
        return self

    def close(self) -> None:
        pass

    def run(self, fetches: Any, *args: Any, **kwargs: Any) -> None:
        """Only the initializer can be run. A policy has its weights from the start."""
        if fetches is not _INITIALIZER:
            needs_graph("Session.run")()


class ConfigProto(SimpleNamespace):
    """Settings for threads and GPUs, which change no result."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**{"gpu_options": SimpleNamespace(), **settings})


def global_variables_initializer() -> object:
    return _INITIALIZER


def variable_scope(name_or_scope: str) -> AbstractContextManager[None]:
    """A scope only named variables. It takes no `reuse`, since policies share no weights here."""
    return nullcontext()


def reset_default_graph() -> None:
    pass
