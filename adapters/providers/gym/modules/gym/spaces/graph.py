from gymport.adapters.gym.standin.spaces import Graph, GraphInstance

__all__ = ["Graph", "GraphInstance"]
