"""The calls with which tf launchers set up TensorFlow. There is nothing to set up."""

from typing import Any

from ...symbolic import needs_graph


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

    run = needs_graph("Session.run")


def reset_default_graph() -> None:
    pass
