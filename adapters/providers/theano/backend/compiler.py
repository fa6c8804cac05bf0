"""Compiles a graph with PyTensor's C back end, on a machine that has a compiler."""

import threading
import warnings
from collections.abc import Callable
from typing import Any

import pytensor
from pytensor.compile.mode import Mode
from pytensor.graph.fg import FunctionGraph
from pytensor.graph.replace import clone_replace

from ....hook import settings
from ..configuration import config

SECONDS_BEFORE_NOTICE = 3.0


def is_demanded() -> bool:
    """Whether the user's flags ask for C code from the start."""
    return config.linker.startswith("c")


def compiled(graph: FunctionGraph) -> Callable[..., list[Any]] | None:
    """A function from the values of the graph's inputs to its outputs, or None."""
    if not config.cxx or config.linker == "py":
        return None
    from pytensor.link.c.exceptions import CompileError  # It loads setuptools.

    inputs = [x.type() for x in graph.inputs]
    outputs = clone_replace(graph.outputs, dict(zip(graph.inputs, inputs, strict=True)))
    notice = threading.Timer(SECONDS_BEFORE_NOTICE, _say_so)
    notice.start()
    try:
        with pytensor.config.change_flags(cxx=config.cxx), warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* BLAS")  # It then multiplies through NumPy.
            mode = Mode("cvm", "fast_run")
            return pytensor.function(
                inputs, outputs, mode, on_unused_input="ignore", trust_input=True
            )
    except (CompileError, OSError) as error:
        reason = str(error).strip().rpartition("\n")[2]
        settings.announce("no C", f"{config.cxx} cannot compile ({reason}), so NumPy carries on.")
        config.cxx = ""
        return None
    finally:
        notice.cancel()


def _say_so() -> None:
    settings.announce(
        "compiling",
        "compiling a Theano function that is called often. The first time takes a while, and later "
        f"runs find the result in {pytensor.config.compiledir}. THEANO_FLAGS=cxx= turns this off.",
    )
