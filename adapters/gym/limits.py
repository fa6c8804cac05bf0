"""Keeps the books of gym's time limit and reset guard, in the attributes that all releases use."""

from typing import Any

from .wrapper_stack import held

TRUNCATED = "TimeLimit.truncated"
_AFTER_RESET = {"_elapsed_steps": 0, "_has_reset": True}


class CutShort(dict[Any, Any]):
    """The info of a step that the env itself cut short, on its way to gym's TimeLimit.

    From 0.12 to 0.24, a TimeLimit that ends on that step too overwrites the mark with False, which
    says that the task was finished. This ignores that one write.
    """

    _guarded = True

    def __setitem__(self, key: Any, value: Any) -> None:
        if key == TRUNCATED and key in self and self._guarded:
            self._guarded = False
        else:
            super().__setitem__(key, value)


def note_reset(wrapper: Any) -> None:
    state = vars(wrapper)
    state.update({name: value for name, value in _AFTER_RESET.items() if name in state})


def awaits_reset(wrapper: Any) -> bool:
    state = vars(wrapper)
    return state.get("_elapsed_steps", 0) is None or state.get("_has_reset") is False


def is_at_limit(layer: Any) -> bool:
    steps, limit = held(layer, "_elapsed_steps"), held(layer, "_max_episode_steps")
    counted_out = steps is not None and limit is not None and steps >= limit
    return counted_out or held(layer, "_was_truncated", False)


def count_step(counter: Any, result: Any) -> Any:
    """A step's result under the limit of a TimeLimit wrapper, which is itself not called."""
    counter._elapsed_steps += 1
    limit = counter._max_episode_steps
    return result if limit is None or counter._elapsed_steps < limit else mark_truncated(result)


def mark_truncated(result: Any) -> tuple[Any, ...]:
    """A step's four or five results, as they are when a time limit ends the episode."""
    if len(result) == 5:
        return (*result[:3], True, result[4])
    observation, reward, done, info = result
    info = as_dict(info)
    return observation, reward, True, {**info, TRUNCATED: info.get(TRUNCATED) or not done}


def as_dict(info: Any) -> dict[Any, Any]:
    """gym never checked the info, so old envs return None or anything else for it."""
    if isinstance(info, dict):
        return info
    return {} if info is None else {"info": info}
