"""How TensorFlow 1 changed between releases, and what is left between 1.15 and today's kernels."""

import os

from ...hook.changes import Change
from ...hook.patches import Patches

_SEEDS = ("*set_random_seed", "*set_seed", "*set_global_seeds")


def _counts(release: str, what: str, since: str | None = None) -> Change:
    """An op's seed is the number of ops before it, so each of these changes later draws."""
    summary = f"Seeded graphs draw otherwise after {what}."
    return Change("tensorflow", release, summary, since=since, met_by=_SEEDS)


def _without_remedy(release: str, summary: str, *met_by: str) -> Change:
    return Change("tensorflow", release, summary, has_remedy=False, met_by=met_by)


def _without_onednn(patches: Patches) -> None:
    if "TF_ENABLE_ONEDNN_OPTS" not in os.environ:
        os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
        patches.undo.callback(os.environ.pop, "TF_ENABLE_ONEDNN_OPTS", None)


BEFORE_1_0 = _counts("1.0", "`get_variable` and `fully_connected`")
BEFORE_1_1 = _counts("1.1", "`flatten` and a distribution's sample")
BEFORE_1_2 = _counts("1.2", "`split`")
BEFORE_1_3 = _counts("1.3", "the gradient of `gather`")
BEFORE_1_4 = _counts(
    "1.4", "`flatten`, a convolution, and the gradients of `minimum` and `maximum`"
)
BEFORE_1_5 = _counts("1.5", "a cross-entropy, `clip_by_norm`, and gradients with known shapes")
BEFORE_1_6 = _counts("1.6", "large `zeros` and `ones`, as in Adam's slots, and a `Saver`")
FILLS = _counts("1.8", "small `zeros` and `ones`, as in biases", since="1.6")
BEFORE_1_8 = _counts("1.8", "`gather` and an orthogonal initializer")
CONVOLUTIONS = _counts("1.9", "the gradient of a convolution", since="1.5")
CLIP_KERNEL = _counts("1.9", "`clip_by_value`", since="1.8")
BEFORE_1_9 = _counts("1.9", "a gradient that meets `tf.shape`")
BEFORE_1_10 = _counts("1.10", "`log_prob` of a `Categorical`")
BEFORE_1_11 = _counts("1.11", "`clip_by_global_norm` and the gradient of `softmax`")
BEFORE_1_12 = _counts("1.12", "`clip_by_norm`")
BEFORE_1_13 = _counts(
    "1.13", "dropout, `tf.losses`, `leaky_relu`, `transpose`, and the gradients of `**` and `tile`"
)
BEFORE_1_14 = _counts("1.14", "dropout, `clip_by_global_norm` and the gradient of `softplus`")
BEFORE_1_15 = _counts("1.15", "gradients that sum over known shapes")

DEFAULT_WEIGHTS = Change(
    "tensorflow",
    "1.0",
    "`get_variable` draws Glorot's weights by default. It scaled them by the inputs alone.",
    met_by=("get_variable", "*Cell"),
)
MULTINOMIAL = Change(
    "tensorflow",
    "1.3",
    "`multinomial` draws in double precision.",
    met_by=("multinomial", "sample"),
)
FLAGS = Change(
    "tensorflow",
    "1.5",
    "`tf.app.flags` is absl's, which checks defaults and refuses unknown flags.",
    measured=False,
    met_by=("FLAGS",),
)
TRUNCATION = Change(
    "tensorflow",
    "1.10",
    "`variance_scaling_initializer` and its like widen their truncated normal by 1 / 0.88.",
    met_by=("variance_scaling*", "VarianceScaling", "glorot_normal*", "he_normal", "lecun_normal"),
)
KERAS_OPTIMIZERS = Change(
    "tensorflow",
    "1.14",
    "`tf.keras` has new optimizers, with other defaults for Adagrad and Adadelta.",
    measured=False,
    met_by=("tensorflow.keras*",),
)
COSINE = Change(
    "tensorflow",
    "2",
    "Keras' cosine loss is the negative of the cosine again.",
    since="1.14",
    measured=False,
    met_by=("cosine_similarity", "cosine_proximity"),
)
WHITENED_BYTES = Change(
    "tensorflow",
    "2",
    "`per_image_standardization` of bytes gives floats again, where it gave bytes.",
    since="1.15",
    met_by=("per_image_standardization",),
)
ONEDNN = Change(
    "tensorflow",
    "2.9",
    "oneDNN's kernels are on, and round otherwise.",
    undo=_without_onednn,
    since="2",
    measured=False,
)

CHANGES = (
    *(x for x in list(globals().values()) if isinstance(x, Change)),
    _without_remedy("1.0", "Seeded distributions draw other samples.", "sample"),
    _without_remedy(
        "1.2",
        "Recurrent cells name their variables otherwise, and orthogonal weights are other ones.",
        *("*Cell", "orthogonal_initializer"),
    ),
    _without_remedy(
        "1.14",
        "Seeded graphs draw otherwise after rarer ops, such as normalisation and recurrent layers.",
        *("moments", "*batch_norm*", "layer_norm", "*_rnn", "ExponentialMovingAverage", "einsum"),
    ),
    _without_remedy(
        "2",
        "`tf.keras` builds other numbers of ops, so seeded models after the first differ.",
        "tensorflow.keras*",
    ),
    _without_remedy(
        "2",
        "`sigmoid` and `tanh` saturate elsewhere, and `reduce_max` and `minimum` pass NaN on.",
        *("sigmoid", "tanh", "reduce_max", "reduce_min", "minimum", "maximum"),
    ),
)
