"""Which release of gym the stand-in answers for."""

import contextlib
import functools
from collections.abc import Iterator
from contextvars import ContextVar

from ..hook import stack
from ..hook.changes import Change
from ..hook.stack import release_key

_WITHOUT_A_STACK = "0.21.0"
# The first and the last release whose behaviour each of these ids can have.
_SPANS = {
    "BipedalWalker-v2": ("0", "0.15.4"),
    "BipedalWalker-v3": ("0.15.6", "1"),
    "BipedalWalkerHardcore-v2": ("0", "0.15.4"),
    "BipedalWalkerHardcore-v3": ("0.15.6", "1"),
    "Blackjack-v0": ("0", "0.19.0"),
    "Pendulum-v0": ("0", "0.20.0"),
    "Pendulum-v1": ("0.21.0", "1"),
    "Taxi-v1": ("0", "0.7.1"),
    "Taxi-v2": ("0.7.2", "0.14.0"),
    "Taxi-v3": ("0.15.3", "1"),
}
# Pendulum-v0 spent only the three weeks of gym 0.20 in float32.
_USUAL = {"Pendulum-v0": "0.19.0"}
_of_env: ContextVar[str | None] = ContextVar("release", default=None)


def version() -> str:
    """The full number of the release."""
    return stack.current().release("gym") or _WITHOUT_A_STACK


def is_pinned() -> bool:
    """Whether the project or the user named the release, so that it is no guess."""
    part = stack.current().parts.get("gym")
    return part is not None and part.is_pinned


def since(api: str) -> bool:
    """Whether the stand-in speaks this API, such as "0.24", or a later one."""
    return _is_reached(version(), api)


def had(change: Change, release: str | None = None) -> bool:
    """Whether the stand-in's release, or the one given, had the behaviour before a change."""
    release = release or version()
    has_begun = change.since is None or _is_reached(release, change.since)
    return has_begun and not _is_reached(release, change.release)


@functools.cache
def _is_reached(release: str, other: str) -> bool:
    return release_key(release) >= release_key(other)


def release_of_id(env_id: str) -> str:
    """The stand-in's release if that had the id, or else the nearest that did."""
    own = version()
    first, last = _SPANS.get(env_id, (own, own))
    if not _is_reached(own, first):
        return first
    return own if _is_reached(last, own) else _USUAL.get(env_id, last)


@contextlib.contextmanager
def building_as(release: str) -> Iterator[None]:
    """gym's own envs that are built within this have the rules of that release."""
    token = _of_env.set(release)
    try:
        yield
    finally:
        _of_env.reset(token)


def release_of_new_env() -> str:
    return _of_env.get() or version()
