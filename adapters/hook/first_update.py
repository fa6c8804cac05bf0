"""Tells `gymport doctor --try` when a program, or a process of it, first updates a network."""

import functools
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from .patches import Patches

#: The trial's lifeline, a space, and the folder for the marks.
VARIABLE = "GYMPORT_TRIAL"
#: The marks: a library is loaded whose updates can be seen, and one has been seen.
WATCHING, UPDATED = "watching", "updated"


def watch(patches: Patches) -> None:
    if VARIABLE in os.environ:
        from gymport.common.processes import end_with_parent

        end_with_parent(os.environ[VARIABLE].partition(" ")[0], tidy_up=True)
        patches.after_import("torch", _watch_pytorch)
        patches.after_import("tensorflow.python.client.session", _watch_sessions)
        patches.after_import("keras", _watch_keras)
        patches.after_import("tf_keras", _watch_keras)


@functools.cache
def _mark(name: str) -> None:
    Path(os.environ[VARIABLE].partition(" ")[2], name).touch()


def _mark_after(owner: type, name: str, is_update: Callable[..., bool] | None = None) -> None:
    original = getattr(owner, name)

    @functools.wraps(original)
    def method(*args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        if is_update is None or is_update(*args, **kwargs):
            _mark(UPDATED)
        return result

    setattr(owner, name, method)
    _mark(WATCHING)


def _watch_pytorch(torch: Any) -> None:
    hook_all = sys.modules["torch.optim.optimizer"].register_optimizer_step_post_hook
    hook_all(lambda *call: _mark(UPDATED))
    _mark(WATCHING)


def _watch_keras(keras: Any) -> None:
    if hasattr(keras, "models"):
        _mark_after(keras.models.Model, "fit")
        _mark_after(keras.models.Model, "train_on_batch")
        for optimizer in keras.optimizers.Optimizer, keras.optimizers.Adam:
            if hasattr(optimizer, "apply_gradients"):
                _mark_after(optimizer, "apply_gradients", _is_in_no_graph)


def _is_in_no_graph(*args: Any, **kwargs: Any) -> bool:
    """In the graph of version 1 the call only describes an update."""
    tensorflow = sys.modules.get("tensorflow")
    return tensorflow is None or tensorflow.compat.v1.executing_eagerly_outside_functions()


def _watch_sessions(module: Any) -> None:
    def applies_gradients(session: Any, fetches: Any, *args: Any, **kwargs: Any) -> bool:
        return any("Apply" in one.type for one in _operations(fetches, set()))

    _mark_after(module.BaseSession, "run", applies_gradients)


def _operations(fetches: Any, seen: set[Any]) -> Iterator[Any]:
    """Those that were asked for, and those that they wait for, such as `ApplyAdam`."""
    if isinstance(fetches, list | tuple | dict):
        for one in fetches.values() if isinstance(fetches, dict) else fetches:
            yield from _operations(one, seen)
    elif hasattr(one := getattr(fetches, "op", fetches), "control_inputs") and one not in seen:
        seen.add(one)
        yield one
        # The step's counter waits for them through the constant that it adds.
        counted = list(one.inputs) if one.type.startswith("AssignAdd") else []
        yield from _operations([*one.control_inputs, *counted], seen)
