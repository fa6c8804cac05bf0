"""The old module names of rllab's env side, and the ways forward from those that we lack."""

_HERE = "gymport.adapters.rllab"

_GRAPH_HELPERS = (
    "compile_function flatten_tensor_variables new_tensor new_tensor_like "
    "unflatten_tensor_variables"
)
_SCHEDULES = {
    f"{_HERE}.monitor": "CappedCubicVideoSchedule FixedIntervalVideoSchedule NoVideoSchedule"
}
_CONVERSION = {f"{_HERE}.space_conversion": "convert_gym_space"}
_GOAL_ENVS = {f"{_HERE}.goal_env": "FlattenDictWrapper GoalEnv"}


def _space_modules(package: str) -> dict[str, dict[str, str]]:
    contents = {
        "": "Box Dict Discrete Product",
        ".base": "Space",
        ".box": "Box",
        ".dict": "Dict",
        ".discrete": "Discrete",
        ".product": "Product",
    }
    return {package + module: {f"{_HERE}.spaces": names} for module, names in contents.items()}


NAMES: dict[str, str | dict[str, str]] = {
    "cached_property": {"functools": "cached_property"},
    "env_utils": {**_CONVERSION, f"{_HERE}.spaces": "Box Dict Discrete Product"},
    "gym_env": {f"{_HERE}.gym_env": "GymEnv", **_GOAL_ENVS, **_SCHEDULES, **_CONVERSION},
    "platoonenv": "gymport.envs.platoon.legacy",
    "rllab.config": f"{_HERE}.config",
    "rllab.core.serializable": {f"{_HERE}.serializable": "Serializable"},
    "rllab.envs.base": {f"{_HERE}.base": "Env EnvSpec Step _Step=StepResult"},
    "rllab.envs.env_spec": {f"{_HERE}.base": "EnvSpec"},
    "rllab.envs.gym_env": {
        f"{_HERE}.gym_env": "GymEnv=StockGymEnv",
        **_GOAL_ENVS,
        **_SCHEDULES,
        **_CONVERSION,
    },
    "rllab.envs.normalized_env": {f"{_HERE}.normalized": "NormalizedEnv normalize"},
    "rllab.envs.proxy_env": {f"{_HERE}.base": "ProxyEnv"},
    "rllab.misc.autoargs": {
        f"{_HERE}.decorators": "arg=annotation inherit=annotation prefix=annotation"
    },
    "rllab.misc.console": f"{_HERE}.console",
    "rllab.misc.ext": {
        f"{_HERE}.ext": (
            "AttrDict cached_function compact concat_paths extract extract_dict flatten "
            "flatten_hessian flatten_shape_dim is_iterable iscanl iscanr "
            "iterate_minibatches_generic lazydict path_len scanl scanr shuffled sliced_fun stdize "
            "truncate_path"
        ),
        f"{_HERE}.console": "Message colorize",
        f"{_HERE}.seeding": "get_seed set_seed",
        f"{_HERE}.tensor_utils": _GRAPH_HELPERS,
    },
    "rllab.misc.logger": f"{_HERE}.logger",
    "rllab.misc.overrides": {f"{_HERE}.decorators": "overrides"},
    "rllab.misc.special": f"{_HERE}.special",
    "rllab.misc.tensor_utils": f"{_HERE}.tensor_utils",
    "rllab.sampler.utils": {f"{_HERE}.paths": "rollout"},
    "sandbox.rocky.tf.misc.tensor_utils": f"{_HERE}.tensor_utils",
    **_space_modules("rllab.spaces"),
    **_space_modules("sandbox.rocky.tf.spaces"),
}

_TRAIN_ELSEWHERE = "train on to_gymnasium(env) with `gymport train` or a current library."
_NO_GRAPHS = (
    "gymport runs no Theano or TensorFlow graphs. If nothing uses the import, delete it. "
    f"Otherwise use gymport's TRPO or VPG with an MLP policy, or {_TRAIN_ELSEWHERE}"
)
_MUJOCO = (
    'Use Gymnasium\'s version of the task, such as GymEnv("HalfCheetah-v4") after '
    'pip install "gymnasium[mujoco]". Its rewards differ from those of rllab\'s.'
)
_OTHER_ALGORITHM = f"Of rllab's algorithms gymport has TRPO and VPG. For others, {_TRAIN_ELSEWHERE}"
_OTHER_PART = (
    "If it is plain Python, keep your project's own copy of it beside the script or on "
    "PYTHONPATH, and it is imported from there. docs/rllab.md lists what gymport provides."
)

REFUSED: dict[str, str] = {
    "lasagne": _NO_GRAPHS,
    "rllab": _OTHER_PART,
    "rllab.algos": _OTHER_ALGORITHM,
    "rllab.core": _NO_GRAPHS,
    "rllab.envs.box2d": (
        'Use Gymnasium\'s nearest task, such as GymEnv("CartPole-v1"), GymEnv("Pendulum-v1") or '
        'GymEnv("MountainCarContinuous-v0"). Its dynamics differ from those of rllab\'s.'
    ),
    "rllab.envs.mujoco": _MUJOCO,
    "rllab.exploration_strategies": _OTHER_ALGORITHM,
    "rllab.mujoco_py": _MUJOCO,
    "rllab.q_functions": _OTHER_ALGORITHM,
    "rllab.viskit": "Pass plot=True for a learning curve, or read progress.csv with any tool.",
    "sandbox": _OTHER_PART,
    "sandbox.rocky.tf": _NO_GRAPHS,
    "sandbox.rocky.tf.algos": _OTHER_ALGORITHM,
    "tensorflow": _NO_GRAPHS,
    "theano": _NO_GRAPHS,
}
