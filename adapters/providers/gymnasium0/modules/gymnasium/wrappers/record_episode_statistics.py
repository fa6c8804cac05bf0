from gymnasium.wrappers import RecordEpisodeStatistics

__all__ = ["RecordEpisodeStatistics"]
