from gymnasium.envs.toy_text.cliffwalking import DOWN, LEFT, RIGHT, UP

from gymport.adapters.gym.standin.builtin import CliffWalkingEnv

__all__ = ["DOWN", "LEFT", "RIGHT", "UP", "CliffWalkingEnv"]
