from .ids import resolve_id
from .make_by_id import make_gymnasium, register_in_gym
from .wrapper_stack import without_time_limit

__all__ = ["make_gymnasium", "register_in_gym", "resolve_id", "without_time_limit"]
