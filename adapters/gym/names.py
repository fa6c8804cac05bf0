"""The modules of the stand-in gym, in the format of `adapters/old_names.py`."""

_OURS = "gymport.adapters.gym.standin"
_CORE, _SPACES, _BUILTIN = f"{_OURS}.core", f"{_OURS}.spaces", f"{_OURS}.builtin"
_REGISTRATION, _MONITOR = f"{_OURS}.registration", f"{_OURS}.monitor"
_EPISODES, _OBSERVATIONS = f"{_OURS}.wrappers", f"{_OURS}.observations"

_SPACE_MODULES = {
    "box": "Box",
    "dict": "Dict",
    "dict_space": "Dict",
    "discrete": "Discrete",
    "multi_binary": "MultiBinary",
    "multi_discrete": "MultiDiscrete",
    "space": "Space",
    "tuple": "Tuple",
    "tuple_space": "Tuple",
    "utils": "flatdim flatten flatten_space unflatten",
}
_WRAPPER_MODULES = {
    "clip_action": {_EPISODES: "ClipAction"},
    "dict": {_OBSERVATIONS: "FlattenDictWrapper"},
    "filter_observation": {_OBSERVATIONS: "FilterObservation"},
    "flatten_observation": {_OBSERVATIONS: "FlattenObservation"},
    "frame_stack": {_OBSERVATIONS: "FrameStack LazyFrames"},
    "gray_scale_observation": {_OBSERVATIONS: "GrayScaleObservation"},
    "monitor": {_MONITOR: "Monitor capped_cubic_video_schedule"},
    "normalize": {_EPISODES: "NormalizeReward", _OBSERVATIONS: "NormalizeObservation"},
    "order_enforcing": {_EPISODES: "OrderEnforcing"},
    "record_episode_statistics": {_EPISODES: "RecordEpisodeStatistics"},
    "record_video": {_MONITOR: "RecordVideo"},
    "rescale_action": {_EPISODES: "RescaleAction"},
    "resize_observation": {_OBSERVATIONS: "ResizeObservation"},
    "time_aware_observation": {_OBSERVATIONS: "TimeAwareObservation"},
    "time_limit": {_EPISODES: "TimeLimit"},
    "transform_observation": {_OBSERVATIONS: "TransformObservation"},
    "transform_reward": {_EPISODES: "TransformReward"},
}
_ENV_MODULES = {
    "box2d": {
        "bipedal_walker": "BipedalWalker",
        "car_racing": "CarRacing",
        "lunar_lander": "LunarLander",
    },
    "classic_control": {
        "acrobot": "AcrobotEnv",
        "cartpole": "CartPoleEnv",
        "continuous_mountain_car": "Continuous_MountainCarEnv",
        "mountain_car": "MountainCarEnv",
        "pendulum": "PendulumEnv",
    },
    "toy_text": {
        "blackjack": "BlackjackEnv",
        "cliffwalking": "CliffWalkingEnv",
        "frozen_lake": "FrozenLakeEnv",
        "taxi": "TaxiEnv",
    },
}
CLASS_HOMES = {
    name: f"{family}.{module}"
    for family, envs in _ENV_MODULES.items()
    for module, name in envs.items()
}
_BESIDE_THE_ENV = {
    "acrobot": "bound rk4 wrap",
    "blackjack": "cmp deck draw_card draw_hand is_bust is_natural score sum_hand usable_ace",
    "cliffwalking": "UP RIGHT DOWN LEFT",
    "pendulum": "angle_normalize",
    "taxi": "MAP",
}

NAMES: dict[str, str | dict[str, str]] = {
    "gym": {
        _CORE: "Env GoalEnv Wrapper ObservationWrapper ActionWrapper RewardWrapper",
        _SPACES: "Space",
        f"{_OURS}.logger": "undo_logger_setup",
        _REGISTRATION: "make register spec",
        f"{_OURS}.version": "__version__=VERSION",
    },
    "gym.core": _CORE,
    "gym.error": f"{_OURS}.error",
    "gym.logger": f"{_OURS}.logger",
    "gym.version": {f"{_OURS}.version": "VERSION"},
    "gym.spaces": _SPACES,
    "gym.spaces.prng": f"{_OURS}.prng",
    **{f"gym.spaces.{module}": {_SPACES: names} for module, names in _SPACE_MODULES.items()},
    "gym.utils": {"gymnasium.utils": "EzPickle", "gymnasium.utils.colorize": "colorize"},
    "gym.utils.colorize": {"gymnasium.utils.colorize": "color2num colorize"},
    "gym.utils.ezpickle": {"gymnasium.utils": "EzPickle"},
    "gym.utils.seeding": f"{_OURS}.seeding",
    "gym.envs": {_REGISTRATION: "make register registry spec"},
    "gym.envs.registration": _REGISTRATION,
    **{
        f"gym.envs.{family}": {_BUILTIN: " ".join(envs.values())}
        for family, envs in _ENV_MODULES.items()
    },
    **{
        f"gym.envs.{family}.{module}": {
            _BUILTIN: name,
            f"gymnasium.envs.{family}.{module}": _BESIDE_THE_ENV.get(module, ""),
        }
        for family, envs in _ENV_MODULES.items()
        for module, name in envs.items()
    },
    "gym.envs.classic_control.rendering": f"{_OURS}.rendering",
    "gym.envs.toy_text.discrete": f"{_OURS}.discrete",
    "gym.envs.toy_text.frozen_lake": {
        _BUILTIN: "FrozenLakeEnv",
        f"{_OURS}.discrete": "generate_random_map",
        "gymnasium.envs.toy_text.frozen_lake": "LEFT DOWN RIGHT UP MAPS",
    },
    "gym.wrappers": {
        home: " ".join(entry[home] for entry in _WRAPPER_MODULES.values() if home in entry)
        for home in (_EPISODES, _OBSERVATIONS, _MONITOR)
    },
    **{f"gym.wrappers.{module}": entry for module, entry in _WRAPPER_MODULES.items()},
    "gym.wrappers.monitoring": {_MONITOR: "Monitor"},
    "gym.wrappers.monitoring.video_recorder": {_MONITOR: "VideoRecorder"},
    "gym.vector": {f"{_OURS}.vector": "SyncVectorEnv VectorEnv"},
}

REFUSED = {
    "gym": "The stand-in gym covers what most old envs use. For the rest, install the real gym.",
    "gym.envs.mujoco": "gym.make serves the MuJoCo ids. For an env of your own, derive it from "
    "gymnasium.envs.mujoco.MujocoEnv.",
    "gym.vector": "Use gym.vector.SyncVectorEnv, or Gymnasium's vector envs over "
    "gymport.adapters.to_gymnasium(env).",
    **dict.fromkeys(
        ("gym.upload", "gym.scoreboard"), "The scoreboard has closed: remove this line."
    ),
}
