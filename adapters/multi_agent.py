"""`to_pettingzoo`, which can be imported where PettingZoo is not installed."""

from typing import Any


def to_pettingzoo(
    env: Any, render_mode: str | None = None, max_episode_steps: int | None = None, **options: Any
) -> Any:
    """A PettingZoo parallel env for a gym env that gives lists or dicts with a result per agent.

    `gymport.adapters.pettingzoo.to_pettingzoo` describes the further options.
    """
    from .pettingzoo import to_pettingzoo

    return to_pettingzoo(env, render_mode, max_episode_steps, **options)
