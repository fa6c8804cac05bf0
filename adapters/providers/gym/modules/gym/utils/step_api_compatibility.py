from gymport.adapters.gym.standin.step_api import step_api_compatibility
from gymport.adapters.gym.standin.step_api import (
    with_five_results as convert_to_terminated_truncated_step_api,
)
from gymport.adapters.gym.standin.step_api import with_five_results as step_to_new_api
from gymport.adapters.gym.standin.step_api import with_four_results as convert_to_done_step_api
from gymport.adapters.gym.standin.step_api import with_four_results as step_to_old_api

__all__ = [
    "convert_to_done_step_api",
    "convert_to_terminated_truncated_step_api",
    "step_api_compatibility",
    "step_to_new_api",
    "step_to_old_api",
]
