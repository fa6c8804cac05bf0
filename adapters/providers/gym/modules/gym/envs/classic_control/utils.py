from gymnasium.envs.classic_control.utils import maybe_parse_reset_bounds, verify_number_and_cast

__all__ = ["maybe_parse_reset_bounds", "verify_number_and_cast"]
