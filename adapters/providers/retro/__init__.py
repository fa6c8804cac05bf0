"""`import retro` for scripts that were written against gym-retro 0.8 or stable-retro 0.9."""
