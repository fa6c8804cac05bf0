from gymnasium.wrappers import PassiveEnvChecker

__all__ = ["PassiveEnvChecker"]
