from gymport.adapters.rllab.envs.box2d import CarParkingEnv

__all__ = ["CarParkingEnv"]
