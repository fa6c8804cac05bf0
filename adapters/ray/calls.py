"""Calls into Ray, which explain themselves if it has been shut down."""

from typing import Any

from gymport.common.errors import UsageError


def _require_connection() -> None:
    import ray

    if not ray.is_initialized():
        raise UsageError("Ray was shut down while work was under way. Shut it down afterwards.")


def _call(name: str, *arguments: Any) -> Any:
    import ray

    _require_connection()
    return getattr(ray, name)(*arguments)


def get(future: Any) -> Any:
    return _call("get", future)


def put(value: Any) -> Any:
    return _call("put", value)


def runtime_context() -> Any:
    return _call("get_runtime_context")


def submit(task: Any, *arguments: Any) -> Any:
    _require_connection()
    return task.remote(*arguments)


def cancel(future: Any) -> None:
    """Stop a task. Those of a Ray that was shut down have stopped already."""
    import ray

    if ray.is_initialized():
        _call("cancel", future)
