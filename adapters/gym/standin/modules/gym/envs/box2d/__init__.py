from gymport.adapters.gym.standin.builtin import BipedalWalker, CarRacing, LunarLander

__all__ = ["BipedalWalker", "CarRacing", "LunarLander"]
