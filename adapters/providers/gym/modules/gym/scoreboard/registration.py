from gymport.adapters.gym.standin.utilities import describe_for_scoreboard as add_group
from gymport.adapters.gym.standin.utilities import describe_for_scoreboard as add_task

__all__ = ["add_group", "add_task"]
