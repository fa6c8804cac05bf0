from gymport.adapters.gym.standin.builtin import CartPoleEnv

__all__ = ["CartPoleEnv"]
