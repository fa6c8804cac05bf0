"""A defender chooses which vehicles drive in its platoon, while an attacker compromises them."""

from .. import registry
from .layout import ATTACK
from .settings import TASKS


def register() -> None:
    for level, task in enumerate(TASKS):
        for id in filter(None, (task.id, task.alias)):
            registry.register(
                id,
                task.summary,
                f"{__name__}.env:PlatoonEnv",
                f"{__name__}.vector:PlatoonVectorEnv",
                alias_of=None if id == task.id else task.id,
                kwargs={"task": task.id},
                reward_threshold=task.reward_threshold,
                # Old code reads this limit, though the episodes end before it.
                max_episode_steps=20 if level < ATTACK else None,
            )
