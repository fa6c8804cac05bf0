from gymport.adapters.gym.standin.results import StatsRecorder

__all__ = ["StatsRecorder"]
