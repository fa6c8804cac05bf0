from gymport.adapters.gym.standin.builtin import CarRacing

__all__ = ["CarRacing"]
