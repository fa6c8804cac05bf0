"""The clues to TensorFlow and Keras."""

import ast
from collections.abc import Iterator

from ..program import Program
from ..source import Source
from .env_api import FIVE
from .reader import Reader, Signs, drop, under

# Version 2 has none of these. A mere renaming such as `tf.log` is no sign, since those linger in
# unused corners of programs that were ported.
_VERSION_1 = under(
    "tensorflow",
    """
    Session placeholder ConfigProto GPUOptions GraphDef GraphKeys InteractiveSession all_variables
    app contrib enable_eager_execution flags get_collection get_default_graph get_default_session
    get_variable global_variables global_variables_initializer initialize_all_variables layers
    nn.dynamic_rnn nn.rnn_cell placeholder_with_default reset_default_graph set_random_seed
    random.set_random_seed trainable_variables variable_scope summary.FileWriter
    train.AdadeltaOptimizer train.AdagradOptimizer train.AdamOptimizer
    train.GradientDescentOptimizer train.MomentumOptimizer train.MonitoredTrainingSession
    train.RMSPropOptimizer train.Saver train.SummaryWriter train.Supervisor train.import_meta_graph
    train.summary_iterator
    """,
)
_VERSION_2 = under(
    "tensorflow", "autodiff optimizers random.Generator random.set_seed summary.create_file_writer"
)
# Version 1.15 had these too, but they are mostly how a program was carried over to version 2.
_CARRIED_OVER = under(
    "tensorflow",
    "compat.v1.disable_eager_execution compat.v1.disable_v2_behavior disable_v2_behavior",
)
# Version 1 had these for programs that switched eager execution on.
_EAGER = under("tensorflow", "GradientTape function")
_EAGER_SWITCHES = under("tensorflow", "enable_eager_execution contrib.eager")

#: Installed libraries are not read, so those that need version 1 are named.
VERSION_1_LIBRARIES = ("baselines", "spinup", "stable_baselines", "tflearn", "sandbox.rocky.tf")
_AS_VERSION_1 = "names of TensorFlow 1 beside compat.v1"
_KERAS_RL = "keras-rl"
_EARLY_FLAGS = "flags as they were before absl"


def _flag_signs(node: ast.AST, source: Source) -> Iterator[str]:
    """absl lacks that method, and refuses 1e6 as an integer."""
    match node:
        case ast.Call(ast.Attribute(attr="_parse_flags")):
            yield _EARLY_FLAGS
        case ast.Call(ast.Attribute(attr="DEFINE_integer"), [_, ast.Constant(float()), *_]):
            yield _EARLY_FLAGS


def _weigh(signs: Signs, program: Program) -> None:
    if "rl.agents" in signs and "tensorflow.keras" not in signs:
        signs[_KERAS_RL] = signs["rl.agents"]
    if any(name in signs for name in _EAGER_SWITCHES):
        drop(signs, *_EAGER)
    old = [name for name in _VERSION_1 if name in signs]
    if old and "tensorflow.compat.v1" in signs:  # As after `tf = tf.compat.v1`, it runs on either.
        signs[_AS_VERSION_1] = signs[old[0]]
        drop(signs, *old)


TENSORFLOW = Reader(
    "tensorflow",
    firm={">=2": _VERSION_2, "<2": _VERSION_1},
    hints={
        ">=2": _CARRIED_OVER + _EAGER,
        "<2": [*VERSION_1_LIBRARIES, _AS_VERSION_1],
        ">=1.14": ["tensorflow.compat.v1"],
        "<1.15": [_KERAS_RL],
        ">=1.8": ["stable_baselines", "spinup"],
        ">=1.4": under("tensorflow", "keras data"),
        "<1.5": [_EARLY_FLAGS, "__flags"],
        "<1": under("tensorflow", "mul sub neg pack unpack scalar_summary train.SummaryWriter"),
    },
    kinds=(ast.Call,),
    signs_in=_flag_signs,
    weigh=_weigh,
)

_KEYWORDS = (
    "nb_epoch",
    "epochs",
    "init",
    "kernel_initializer",
    "border_mode",
    "lr",
    "learning_rate",
)


def _keras_signs(node: ast.AST, source: Source) -> Iterator[str]:
    match node:
        case ast.Call(function, _, keywords):
            is_fit = isinstance(function, ast.Attribute) and function.attr == "fit"
            if is_fit or source.dotted(function).startswith("keras."):
                given = (x.arg for x in keywords if x.arg in _KEYWORDS)
                yield from (f"{name}= of Keras" for name in given)


_BESIDE_OLD = "Keras beside gym or TensorFlow 1"


def _weigh_keras(signs: Signs, program: Program) -> None:
    is_new = not signs.keys().isdisjoint([*_VERSION_2, *_EAGER, *_CARRIED_OVER, FIVE])
    if is_new or "tensorflow.keras" in signs:
        drop(signs, "lr= of Keras", *under("rl", "agents core"))
    elif "keras" in signs and not signs.keys().isdisjoint(["gym", *_VERSION_1]):
        signs[_BESIDE_OLD] = signs["keras"]


KERAS = Reader(
    "keras",
    hints={
        ">=3": under("keras", "ops random"),
        ">=2.3": ["learning_rate= of Keras"],
        ">=2": ["epochs= of Keras", "kernel_initializer= of Keras", "keras.initializers"],
        "<2": ["keras.initializations", "keras.layers.Merge"],
        "<2.3": [
            *(f"{name}= of Keras" for name in ("nb_epoch", "init", "border_mode", "lr")),
            *under("keras.backend", "get_session set_session tensorflow_backend"),
            *under("rl", "agents core"),
            _BESIDE_OLD,
        ],
    },
    kinds=(ast.Call,),
    signs_in=_keras_signs,
    weigh=_weigh_keras,
)
