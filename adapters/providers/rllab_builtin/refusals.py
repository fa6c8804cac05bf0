"""The ways forward from the old modules that the built-in rllab lacks."""

from gymport.common.errors import install_command

from ...rllab.api.symbolic import HOW_TO_HOST

_TF = "sandbox.rocky.tf"
_NO_GRAPHS = f"The built-in rllab runs no Theano or TensorFlow graphs. For those, {HOW_TO_HOST}"
_NO_TF_GRAPHS = f"{_NO_GRAPHS} TensorFlow graphs also need: {install_command('tf1')}"
_MUJOCO = (
    f"For rllab's own MuJoCo envs, {HOW_TO_HOST} Gymnasium's version of a task, such as "
    'GymEnv("HalfCheetah-v4"), needs no hosting, but its rewards differ.'
)
_OTHER_ALGORITHM = f"The built-in rllab has TRPO and VPG. For other algorithms, {HOW_TO_HOST}"
_OTHER_PART = (
    "If it is plain Python, keep your project's own copy of it beside the script or on "
    "PYTHONPATH, and it is imported from there. docs/rllab.md lists what is built in. "
    f"Otherwise, {HOW_TO_HOST}"
)
_OTHER_POLICY = (
    "The built-in rllab has GaussianMLPPolicy and CategoricalMLPPolicy. For other policies, "
    + HOW_TO_HOST
)
_OTHER_OPTIMIZER = (
    "The built-in rllab has ConjugateGradientOptimizer for TRPO and FirstOrderOptimizer for VPG. "
    f"For other optimizers, {HOW_TO_HOST}"
)

REFUSALS: dict[str, str] = {
    "lasagne": _NO_GRAPHS,
    "rllab": _OTHER_PART,
    "rllab.algos": _OTHER_ALGORITHM,
    "rllab.baselines": (
        "The built-in rllab has LinearFeatureBaseline and ZeroBaseline. For other baselines, "
        + HOW_TO_HOST
    ),
    "rllab.core": _NO_GRAPHS,
    "rllab.envs.box2d": f"The built-in rllab has the five stock tasks. For the rest, {HOW_TO_HOST}",
    "rllab.envs.mujoco": _MUJOCO,
    "rllab.exploration_strategies": _OTHER_ALGORITHM,
    "rllab.optimizers": _OTHER_OPTIMIZER,
    "rllab.policies": _OTHER_POLICY,
    "rllab.q_functions": _OTHER_ALGORITHM,
    "rllab.regressors": _NO_GRAPHS,
    "rllab.viskit": "Draw and compare learning curves with `gymport compare`.",
    "sandbox": _OTHER_PART,
    _TF: _NO_TF_GRAPHS,
    f"{_TF}.algos": _OTHER_ALGORITHM,
    f"{_TF}.optimizers": _OTHER_OPTIMIZER,
    f"{_TF}.policies": _OTHER_POLICY,
    "tensorflow": _NO_TF_GRAPHS,
    "theano": _NO_GRAPHS,
}
