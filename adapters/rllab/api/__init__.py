"""rllab's own interfaces and helpers: envs, spaces, the logger and `misc`."""
