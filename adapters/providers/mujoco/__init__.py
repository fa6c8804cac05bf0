"""`mujoco_py` of both eras and `rllab.mujoco_py`, under their old names."""
