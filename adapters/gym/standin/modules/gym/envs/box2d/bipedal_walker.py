from gymport.adapters.gym.standin.builtin import BipedalWalker

__all__ = ["BipedalWalker"]
