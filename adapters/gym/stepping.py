"""The adapter's step(), as a closure: a method's attribute look-ups would double its cost."""

from collections.abc import Callable
from typing import Any

Step = Callable[[Any], Any]


def quick_step(integers: bool, translate: Step) -> tuple[Step, Callable[[Step], None]]:
    """A step(), and a function that sets the old step() behind it at the start of an episode.

    Results go to `translate` until one comes back from it unchanged. From then on, those with
    the same dtype are passed on directly while the episode lasts.
    """
    old_step: Any = None
    trusted: Any = None

    def start(step: Step) -> None:
        nonlocal old_step, trusted
        old_step, trusted = step, None

    def check(result: Any) -> Any:
        nonlocal trusted
        translated = translate(result)
        seen = result[0]
        if translated[0] is seen and translated[-1] is result[-1]:
            trusted = type(seen) if integers else getattr(seen, "dtype", None)
        return translated

    def step_arrays(action: Any) -> Any:
        result = old_step(action)
        try:
            seen, reward, done, info = result
            if seen.dtype is trusted and not done and info is not None:
                return seen, reward, False, False, info
        except (AttributeError, ValueError):
            pass
        return check(result)

    def step_integers(action: Any) -> Any:
        result = old_step(action)
        try:
            seen, reward, done, info = result
            if type(seen) is trusted and not done and info is not None:
                return seen, reward, False, False, info
        except ValueError:
            pass
        return check(result)

    return step_integers if integers else step_arrays, start
