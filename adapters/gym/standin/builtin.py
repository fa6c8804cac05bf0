"""gym's own envs: Gymnasium's classes with the old calls, random stream and rules.

They are subclasses, so that old code which derives from them or sets their state keeps working.
"""

import functools
from typing import Any

from ..drawing import old_metadata
from ..ids import load_entry_point
from .discrete import DiscreteEnv
from .stock import CLASS_HOMES
from .tasks import box2d, control, text
from .tasks.base import Builtin

_AMENDED: dict[str, type] = {
    "AcrobotEnv": control.Acrobot,
    "BipedalWalker": box2d.Walker,
    "BlackjackEnv": text.Blackjack,
    "CarRacing": box2d.Racing,
    "CartPoleEnv": control.CartPole,
    "Continuous_MountainCarEnv": control.ContinuousMountainCar,
    "FrozenLakeEnv": text.FrozenLake,
    "LunarLander": box2d.Lander,
    "MountainCarEnv": control.MountainCar,
    "PendulumEnv": control.Pendulum,
    "TaxiEnv": text.Taxi,
}
# The classes that Gymnasium lacks: what each derives from, and the attributes that make it.
_VARIANTS: dict[str, tuple[str, dict[str, Any]]] = {
    "BipedalWalkerHardcore": ("BipedalWalker", {"hardcore": True}),
    "LunarLanderContinuous": ("LunarLander", {"continuous": True}),
    "PendulumV0Env": ("PendulumEnv", {"_of_id": "Pendulum-v0"}),
    "TaxiV2Env": ("TaxiEnv", {"_of_id": "Taxi-v2"}),
}


@functools.cache
def _old_class(name: str) -> type:
    if name in _VARIANTS:
        base, attributes = _VARIANTS[name]
        return type(name, (_old_class(base),), {"__module__": __name__, **attributes})
    new = load_entry_point(f"gymnasium.envs.{CLASS_HOMES[name]}:{name}")
    tabular = (DiscreteEnv,) if name in ("CliffWalkingEnv", "FrozenLakeEnv", "TaxiEnv") else ()
    body = {"__module__": __name__, "_new": new, "metadata": old_metadata(new.metadata)}
    if name != "BlackjackEnv":  # It opens a screen only while it lacks the attribute.
        body["screen"] = None
    if hasattr(new, "_render"):  # CarRacing's is a helper, not the old name of render().
        body["_render"] = new._render
    return type(name, (_AMENDED.get(name, Builtin), *tabular, new), body)


def __getattr__(name: str) -> type:
    # Built on demand, since importing Box2D's envs fails without Box2D.
    if name not in CLASS_HOMES and name not in _VARIANTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _old_class(name)
