"""The bindings of MuJoCo 1.31 to 2.1, on the `mujoco` package."""
