from gymport.adapters.gym.standin.atari_preprocessing import AtariPreprocessing

__all__ = ["AtariPreprocessing"]
