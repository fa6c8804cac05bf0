# ruff: noqa: F401
import warnings
from collections.abc import Callable
from typing import Any

import pytensor
from pytensor.graph.replace import clone_replace
from pytensor.scan.utils import until

from gymport.adapters.providers.theano.functions import MODE
from theano.updates import OrderedUpdates


def scan(
    fn: Callable[..., Any],
    sequences: Any = None,
    outputs_info: Any = None,
    non_sequences: Any = None,
    n_steps: Any = None,
    truncate_gradient: int = -1,
    go_backwards: bool = False,
    mode: Any = None,
    name: str | None = None,
    profile: Any = False,
    allow_gc: bool | None = None,
    strict: bool = False,
) -> tuple[Any, OrderedUpdates]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Scan return signature")
        outputs, updates = pytensor.scan(
            fn,
            sequences,
            outputs_info,
            non_sequences,
            n_steps,
            truncate_gradient,
            go_backwards,
            mode=MODE,
            name=name,
            strict=strict,
        )
    return outputs, OrderedUpdates(updates)


def map(
    fn: Callable[..., Any], sequences: Any, non_sequences: Any = None, *args: Any, **kwargs: Any
) -> Any:
    return scan(fn, sequences, None, non_sequences, None, *args, **kwargs)


def reduce(
    fn: Callable[..., Any],
    sequences: Any,
    outputs_info: Any,
    non_sequences: Any = None,
    go_backwards: bool = False,
    mode: Any = None,
    name: str | None = None,
) -> Any:
    steps, updates = scan(fn, sequences, outputs_info, non_sequences, go_backwards=go_backwards)
    return [x[-1] for x in steps] if isinstance(steps, list) else steps[-1], updates


foldl = reduce


def foldr(fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    return reduce(fn, *args, **{**kwargs, "go_backwards": True})


def clone(output: Any, replace: Any = None, strict: bool = True, share_inputs: bool = True) -> Any:
    return clone_replace(output, replace, rebuild_strict=strict, copy_inputs_over=share_inputs)
