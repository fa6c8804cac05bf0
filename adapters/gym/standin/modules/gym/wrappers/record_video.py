from gymport.adapters.gym.standin.monitor import RecordVideo

__all__ = ["RecordVideo"]
