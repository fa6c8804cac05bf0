from gymport.adapters.gym.standin.builtin import BipedalWalker, BipedalWalkerHardcore

__all__ = ["BipedalWalker", "BipedalWalkerHardcore"]
