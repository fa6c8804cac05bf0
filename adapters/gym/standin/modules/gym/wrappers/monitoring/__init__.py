from gymport.adapters.gym.standin.monitor import Monitor

__all__ = ["Monitor"]
