"""`mujoco_py` of both eras and `rllab.mujoco_py`, on the `mujoco` package."""
