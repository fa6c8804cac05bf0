"""The two directions between rllab envs and Gymnasium envs."""
