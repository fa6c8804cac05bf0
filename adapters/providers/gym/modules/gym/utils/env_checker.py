from gymnasium.utils.env_checker import (
    check_reset_options,
    check_reset_return_info_deprecation,
    check_reset_return_type,
    check_seed_deprecation,
    data_equivalence,
)

from gymport.adapters.gym.standin.checker import check_env, check_reset_seed

__all__ = [
    "check_env",
    "check_reset_options",
    "check_reset_return_info_deprecation",
    "check_reset_return_type",
    "check_reset_seed",
    "check_seed_deprecation",
    "data_equivalence",
]
