"""The ways forward from the old modules that the built-in rllab lacks."""

_TF = "sandbox.rocky.tf"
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
_OTHER_POLICY = (
    "gymport has GaussianMLPPolicy and CategoricalMLPPolicy. For another kind of policy, train on "
    "to_gymnasium(env) with a current library such as Stable-Baselines3."
)
_OTHER_OPTIMIZER = (
    "gymport has ConjugateGradientOptimizer for TRPO and FirstOrderOptimizer for VPG."
)

REFUSALS: dict[str, str] = {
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
    "rllab.baselines": "Use LinearFeatureBaseline or ZeroBaseline, or subclass Baseline.",
    "rllab.optimizers": _OTHER_OPTIMIZER,
    "rllab.policies": _OTHER_POLICY,
    f"{_TF}.optimizers": _OTHER_OPTIMIZER,
    f"{_TF}.policies": _OTHER_POLICY,
}
