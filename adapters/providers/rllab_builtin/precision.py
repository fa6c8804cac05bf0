"""The built-in rllab computes in float64, so it refuses a program that asks Theano for less."""

import ast
from typing import Any

from gymport.common.errors import UsageError
from gymport.common.placeholders import Placeholder

from ...hook.reading.program import Program
from ...rllab.api.symbolic import HOW_TO_HOST
from ..theano.flags import read_flags


def _check(precision: Any, where: str) -> None:
    if precision != "float64":
        raise UsageError(
            f"{where} asks for floatX={precision}, and the built-in rllab computes in float64. "
            f"For that precision, {HOW_TO_HOST}"
        )


def check_flags() -> None:
    _check(read_flags().get("floatX", "float64"), "THEANO_FLAGS or .theanorc")


def check_tasks(program: Program) -> None:
    """A task's process gets the built-in classes by their own names, and imports no old module."""
    launcher = program.sources[0]
    for node in launcher.nodes:
        if isinstance(node, ast.keyword) and node.arg == "env":
            texts = (x.value for x in ast.walk(node) if isinstance(x, ast.Constant))
            if any(isinstance(x, str) and "floatX=float32" in x.replace(" ", "") for x in texts):
                _check("float32", f"Line {node.lineno} of {launcher.path.name}")


class TheanoConfig(Placeholder):
    def __setattr__(self, name: str, value: Any) -> None:
        if name == "floatX":
            _check(value, "theano.config")
        super().__setattr__(name, value)
