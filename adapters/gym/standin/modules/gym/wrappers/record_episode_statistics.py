from gymport.adapters.gym.standin.wrappers import RecordEpisodeStatistics

__all__ = ["RecordEpisodeStatistics"]
