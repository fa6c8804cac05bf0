"""`gym.envs.mujoco`: the base class, and the tasks as each version of their ids had them."""
