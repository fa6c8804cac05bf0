from gymnasium.envs.toy_text.taxi import MAP

from gymport.adapters.gym.standin.builtin import TaxiEnv, TaxiV2Env

__all__ = ["MAP", "TaxiEnv", "TaxiV2Env"]
