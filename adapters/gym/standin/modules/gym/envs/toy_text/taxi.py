from gymnasium.envs.toy_text.taxi import MAP

from gymport.adapters.gym.standin.builtin import TaxiEnv

__all__ = ["MAP", "TaxiEnv"]
