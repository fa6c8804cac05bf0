from gymport.adapters.gym.standin.builtin import LunarLander, LunarLanderContinuous

__all__ = ["LunarLander", "LunarLanderContinuous"]
