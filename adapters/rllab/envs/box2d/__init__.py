"""rllab's five Box2D tasks. They step as rllab's did, bit for bit, and draw the same numbers."""

from .car_parking import CarParkingEnv
from .cartpole import CartpoleEnv, CartpoleSwingupEnv
from .double_pendulum import DoublePendulumEnv
from .mountain_car import MountainCarEnv

__all__ = [
    "CarParkingEnv",
    "CartpoleEnv",
    "CartpoleSwingupEnv",
    "DoublePendulumEnv",
    "MountainCarEnv",
]
