from gymport.adapters.gym.standin.atari import ACTION_MEANING, AtariEnv, to_ram

__all__ = ["ACTION_MEANING", "AtariEnv", "to_ram"]
