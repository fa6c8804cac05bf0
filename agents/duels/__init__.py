"""The parts of a duel: its jobs, its measures, and its tables and figures."""
