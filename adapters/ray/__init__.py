"""Ray: RLlib's names for the core envs, and sweeps and duels on a cluster.

Ray itself is imported when one of these is called.
"""

from .cluster import start_ray
from .rllib import register_envs
from .sweep import wait_for_runs

__all__ = ["register_envs", "start_ray", "wait_for_runs"]
