from gymport.adapters.gym.standin.results import json_encode_np

__all__ = ["json_encode_np"]
