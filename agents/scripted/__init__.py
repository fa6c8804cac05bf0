"""Fixed rules that play the core envs."""
