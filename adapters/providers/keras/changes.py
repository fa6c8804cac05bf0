"""How `tf.keras` changed within TensorFlow 2. Keras up to 2.3 is the real release."""

from ...hook.changes import Change

_TF_KERAS = ("tensorflow.keras*", "tensorflow.python.keras*", "tensorflow.optimizers*", "keras*")
# The boundaries at which the releases on both sides were run.
_RUN = ("2.2", "2.10")


def _of_tf_keras(release: str, summary: str, since: str = "2") -> Change:
    return Change("tensorflow", release, summary, None, since, release in _RUN, met_by=_TF_KERAS)


def _without_remedy(release: str, summary: str, *met_by: str) -> Change:
    return Change("tensorflow", release, summary, None, "2", release in _RUN, False, met_by)


UNEQUAL_LENGTHS = _of_tf_keras("2.4", "`train_on_batch` refuses inputs of unequal length.")
INSIDE_TENSORFLOW = _of_tf_keras("2.6", "`tensorflow.python.keras` is no longer `tf.keras`.")
SEEDED_INITIALIZERS = _of_tf_keras(
    "2.10", "An initializer with a seed of its own draws as it did up to 2.6.", since="2.7"
)
QUIET_PREDICT = _of_tf_keras("2.9", "`predict` prints a progress bar.")
INITIALIZERS = _of_tf_keras(
    "2.10", "Initializers take their seed from Python's `random`, not from TensorFlow's."
)
OPTIMIZERS = _of_tf_keras("2.11", "The optimizers are new ones, which ignore `lr=`.")

CHANGES = (
    Change(
        "keras",
        "2.4",
        "On TensorFlow, an optimizer's threads no longer race. gymport reads before it writes.",
        has_remedy=False,
        met_by=("keras.optimizers*", "compile"),
    ),
    _without_remedy(
        "2.2",
        "In a graph, as in `fit`'s shuffling and in dropout, a random op takes another seed.",
        *("fit", "Dropout", "tensorflow.function", "*.disable_eager_execution"),
    ),
    Change(
        "tensorflow",
        "2.4",
        "Keras' Adagrad takes other steps.",
        since="2",
        measured=False,
        has_remedy=False,
        met_by=("Adagrad", "adagrad"),
    ),
    UNEQUAL_LENGTHS,
    INSIDE_TENSORFLOW,
    _without_remedy(
        "2.7",
        "The noise layers no longer take their seeds from NumPy.",
        *("GaussianNoise", "GaussianDropout", "AlphaDropout", "SpatialDropout*"),
    ),
    QUIET_PREDICT,
    SEEDED_INITIALIZERS,
    INITIALIZERS,
    OPTIMIZERS,
    _of_tf_keras("2.16", "`tf.keras` is Keras 3."),
)
