from gymport.adapters.gym.standin.checker import PassiveEnvChecker

__all__ = ["PassiveEnvChecker"]
