from gymport.adapters.gym.standin.atari import AtariEnv

__all__ = ["AtariEnv"]
