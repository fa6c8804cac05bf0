from gymport.adapters.gym.standin.atari_preprocessing import AtariPreprocessing
from gymport.adapters.gym.standin.compatibility import StepAPICompatibility
from gymport.adapters.gym.standin.frames import HumanRendering, RenderCollection
from gymport.adapters.gym.standin.monitor import Monitor, RecordVideo
from gymport.adapters.gym.standin.observations import (
    FilterObservation,
    FlattenDictWrapper,
    FlattenObservation,
    FrameStack,
    GrayScaleObservation,
    LazyFrames,
    NormalizeObservation,
    ResizeObservation,
    TimeAwareObservation,
    TransformObservation,
)
from gymport.adapters.gym.standin.video import capped_cubic_video_schedule
from gymport.adapters.gym.standin.wrappers import (
    AutoResetWrapper,
    ClipAction,
    NormalizeReward,
    OrderEnforcing,
    RecordEpisodeStatistics,
    RescaleAction,
    SkipWrapper,
    TimeLimit,
    TransformReward,
    VectorListInfo,
)

__all__ = [
    "AtariPreprocessing",
    "AutoResetWrapper",
    "ClipAction",
    "FilterObservation",
    "FlattenDictWrapper",
    "FlattenObservation",
    "FrameStack",
    "GrayScaleObservation",
    "HumanRendering",
    "LazyFrames",
    "Monitor",
    "NormalizeObservation",
    "NormalizeReward",
    "OrderEnforcing",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "RenderCollection",
    "RescaleAction",
    "ResizeObservation",
    "SkipWrapper",
    "StepAPICompatibility",
    "TimeAwareObservation",
    "TimeLimit",
    "TransformObservation",
    "TransformReward",
    "VectorListInfo",
    "capped_cubic_video_schedule",
]
