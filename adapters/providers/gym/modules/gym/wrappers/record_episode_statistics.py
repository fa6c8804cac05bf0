from gymport.adapters.gym.standin.wrappers import (
    RecordEpisodeStatistics,
    add_vector_episode_statistics,
)

__all__ = ["RecordEpisodeStatistics", "add_vector_episode_statistics"]
