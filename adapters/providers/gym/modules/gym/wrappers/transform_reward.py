from gymport.adapters.gym.standin.wrappers import TransformReward

__all__ = ["TransformReward"]
