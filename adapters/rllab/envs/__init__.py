"""The envs and wrappers of the built-in rllab."""
