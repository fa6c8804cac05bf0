"""Where gym kept the env classes that Gymnasium still has."""

_ENV_MODULES = {
    "box2d": {
        "bipedal_walker": "BipedalWalker",
        "car_racing": "CarRacing",
        "lunar_lander": "LunarLander",
    },
    "classic_control": {
        "acrobot": "AcrobotEnv",
        "cartpole": "CartPoleEnv",
        "continuous_mountain_car": "Continuous_MountainCarEnv",
        "mountain_car": "MountainCarEnv",
        "pendulum": "PendulumEnv",
    },
    "mujoco": {"mujoco_env": "MujocoEnv"},
    "toy_text": {
        "blackjack": "BlackjackEnv",
        "cliffwalking": "CliffWalkingEnv",
        "frozen_lake": "FrozenLakeEnv",
        "taxi": "TaxiEnv",
    },
}
CLASS_HOMES = {
    name: f"{family}.{module}"
    for family, envs in _ENV_MODULES.items()
    for module, name in envs.items()
}
