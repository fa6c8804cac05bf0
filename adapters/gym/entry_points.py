"""Names an env of gym's registry in a string, as Gymnasium needs it in order to store a spec.

`gymport.adapters.gym.incoming:Maze-v0|mazes.envs|Maze` makes `mazes.envs:Maze` under that id.
"""

import sys
from types import SimpleNamespace
from typing import Any

from .ids import load_entry_point, spec_field

HOME = f"{__package__}.incoming"
_SEPARATOR = "|"


def registered_specs() -> dict[str, Any]:
    """What old code has registered. A registry that nobody has imported holds nothing of that."""
    registration = sys.modules.get("gym.envs.registration")
    registration = registration or sys.modules.get(f"{__package__}.standin.registration")
    if registration is None:
        return {}
    registry = registration.registry
    return registry if isinstance(registry, dict) else dict(registry.env_specs)


def name_of(old_spec: Any) -> str | None:
    """Gymnasium's entry point for a registered spec, unless gym's own is not a string."""
    entry_point = spec_field(old_spec, "entry_point")
    if not isinstance(entry_point, str):
        return None
    return f"{HOME}:{_SEPARATOR.join([old_spec.id, *entry_point.split(':')])}"


def spec_named(name: str) -> Any:
    """The spec that the end of such a name stands for, or None if it is no such name."""
    env_id, *place = name.split(_SEPARATOR)
    if not place:
        return None
    entry_point = ":".join(place)
    load_entry_point(entry_point)  # Its package may register it.
    known = registered_specs().get(env_id)
    if spec_field(known, "entry_point") == entry_point:
        return known
    return SimpleNamespace(id=env_id, entry_point=entry_point, max_episode_steps=None)
