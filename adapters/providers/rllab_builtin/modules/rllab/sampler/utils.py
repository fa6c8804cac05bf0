from gymport.adapters.rllab.api.paths import rollout

__all__ = ["rollout"]
