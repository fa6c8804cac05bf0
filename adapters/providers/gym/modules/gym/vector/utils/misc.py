from gymnasium.vector.utils import CloudpickleWrapper, clear_mpi_env_vars

__all__ = ["CloudpickleWrapper", "clear_mpi_env_vars"]
