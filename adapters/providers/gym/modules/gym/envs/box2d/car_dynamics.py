from gymnasium.envs.box2d.car_dynamics import (
    ENGINE_POWER,
    FRICTION_LIMIT,
    SIZE,
    WHEEL_MOMENT_OF_INERTIA,
    Car,
)

__all__ = ["ENGINE_POWER", "FRICTION_LIMIT", "SIZE", "WHEEL_MOMENT_OF_INERTIA", "Car"]
