from gymport.adapters.gym.standin.builtin import (
    BlackjackEnv,
    CliffWalkingEnv,
    FrozenLakeEnv,
    TaxiEnv,
)

__all__ = ["BlackjackEnv", "CliffWalkingEnv", "FrozenLakeEnv", "TaxiEnv"]
