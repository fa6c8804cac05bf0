from gymport.adapters.gym.standin.emulator import ALEInterface

__all__ = ["ALEInterface"]
