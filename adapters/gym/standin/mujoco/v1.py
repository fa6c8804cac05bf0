"""The tasks of the -v1 ids: those of -v2, on the interface of mujoco_py 0.5.

There a body's position was its subtree's centre of mass, which changes Ant's reward and Pusher's
observations.
"""

from . import v2


class _Early:
    _always_early = True


class AntEnv(_Early, v2.AntEnv):
    pass


class HalfCheetahEnv(_Early, v2.HalfCheetahEnv):
    pass


class HopperEnv(_Early, v2.HopperEnv):
    pass


class HumanoidEnv(_Early, v2.HumanoidEnv):
    pass


class HumanoidStandupEnv(_Early, v2.HumanoidStandupEnv):
    pass


class InvertedDoublePendulumEnv(_Early, v2.InvertedDoublePendulumEnv):
    pass


class InvertedPendulumEnv(_Early, v2.InvertedPendulumEnv):
    pass


class PusherEnv(_Early, v2.PusherEnv):
    pass


class ReacherEnv(_Early, v2.ReacherEnv):
    pass


class SwimmerEnv(_Early, v2.SwimmerEnv):
    pass


class Walker2dEnv(_Early, v2.Walker2dEnv):
    pass
