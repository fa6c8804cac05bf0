from gymport.adapters.gym.standin.logger import undo_logger_setup

__all__ = ["undo_logger_setup"]
