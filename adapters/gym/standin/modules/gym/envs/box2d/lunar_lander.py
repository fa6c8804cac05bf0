from gymport.adapters.gym.standin.builtin import LunarLander

__all__ = ["LunarLander"]
