from gymport.adapters.rllab.api.base import Env, EnvSpec, Step
from gymport.adapters.rllab.api.base import StepResult as _Step

__all__ = ["Env", "EnvSpec", "Step", "_Step"]
