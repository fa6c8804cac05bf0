"""The old packages that a program for Keras 2 or tflearn needs. It imports none of them."""

from ...hook.reading.program import Program
from ...hook.stack import Stack

TF_KERAS = "2.21.0"
# Keras up to 2.2.2 asked for exact releases of its two parts, which import each other.
_PARTS = {"2.2.0": ("1.0.2", "1.0.1"), "2.2.1": ("1.0.4", "1.0.2"), "2.2.2": ("1.0.4", "1.0.2")}
# In TensorFlow 2, Keras does the work behind these too.
_BUILT_ON_KERAS = {"keras", "initializers", "layers", "losses", "metrics", "optimizers", "rnn_cell"}


def is_standalone(stack: Stack) -> bool:
    """From 2.4 on, `keras` was another name for `tf.keras`."""
    return stack.before("keras", "2.4")


def needs_tf_keras(stack: Stack) -> bool:
    """Whether `tf.keras` was Keras 2, in a TensorFlow that does not act as version 1."""
    return stack.before("tensorflow", "2.16") and not stack.before("tensorflow", "2")


def old_packages(program: Program, stack: Stack) -> dict[str, str]:
    """Each name on PyPI with its release. They go in without their dependencies."""

    def uses(name: str) -> bool:
        return program.uses(name) and program.find(name.partition(".")[0]) is None

    packages = {}
    if is_standalone(stack) and program.find("keras") is None:
        release = packages["Keras"] = stack.parts["keras"].release
        if not stack.before("keras", "2.2"):
            parts = _PARTS.get(release, ("1.0.8", "1.1.2"))
            packages["Keras-Applications"], packages["Keras-Preprocessing"] = parts
    if needs_tf_keras(stack):
        names = [x.split(".") for source in program.sources for x in source.names]
        taken = {part for name in names if name[0] == "tensorflow" for part in name}
        users = "tensorflow_probability", "tf_agents", "tf_slim", "tflearn"
        # Keras 2.3, too, takes some of its classes from there.
        if "keras" in stack.parts or taken & _BUILT_ON_KERAS or program.uses(*users):
            packages["tf-keras"] = TF_KERAS
    if uses("rl.agents") or uses("rl.core"):
        if is_standalone(stack) and not program.uses("tensorflow.keras"):
            packages["keras-rl"] = "0.4.2" if not stack.before("keras", "2.0.7") else "0.3.1"
        else:
            packages["keras-rl2"] = "1.0.5" if not stack.before("tensorflow", "2") else "1.0.3"
    if uses("tflearn"):
        packages["tflearn"] = "0.3.2" if stack.before("tensorflow", "2") else "0.5.0"
    return packages
