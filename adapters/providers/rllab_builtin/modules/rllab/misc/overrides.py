from gymport.adapters.rllab.api.decorators import overrides

__all__ = ["overrides"]
