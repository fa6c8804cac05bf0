"""The built-in rllab as a provider. `modules/` gives our rllab code its old names."""
