from gymport.adapters.gym.standin.spaces import Box, get_inf

__all__ = ["Box", "get_inf"]
