"""Tells from a program's sources which TensorFlow it was written for. It imports no TensorFlow."""

from collections.abc import Iterable

from ..names import lineage
from ..program import Program, Source


def _in_tensorflow(names: str) -> frozenset[str]:
    return frozenset(f"tensorflow.{name}" for name in names.split())


# Version 2 has none of these. A mere renaming such as `tf.log` is no sign, since those linger in
# unused corners of programs that were ported.
VERSION_1_NAMES = _in_tensorflow("""
    ConfigProto GPUOptions GraphDef GraphKeys InteractiveSession Session all_variables app contrib
    enable_eager_execution flags get_collection get_default_graph get_default_session get_variable
    global_variables global_variables_initializer initialize_all_variables layers nn.dynamic_rnn
    nn.rnn_cell placeholder placeholder_with_default reset_default_graph set_random_seed
    random.set_random_seed trainable_variables variable_scope summary.FileWriter
    train.AdadeltaOptimizer train.AdagradOptimizer train.AdamOptimizer
    train.GradientDescentOptimizer train.MomentumOptimizer train.MonitoredTrainingSession
    train.RMSPropOptimizer train.Saver train.SummaryWriter train.Supervisor train.import_meta_graph
    train.summary_iterator
""")
VERSION_2_NAMES = _in_tensorflow("""
    autodiff compat.v1.disable_eager_execution compat.v1.disable_v2_behavior optimizers
    random.Generator random.set_seed summary.create_file_writer
""")
# Version 1 had these too, for programs that switched eager execution on.
_EAGER_NAMES = _in_tensorflow("GradientTape function")
_EAGER_SWITCHES = _in_tensorflow("enable_eager_execution contrib.eager")

# Installed libraries are not read, so those that need version 1 are named.
_VERSION_1_LIBRARIES = frozenset(
    {"baselines", "garage.tf", "spinup", "stable_baselines", "tflearn", "trfl"}
)


def names_in(sources: Iterable[Source]) -> set[str]:
    """Each dotted name that these files use, with the names above it."""
    return {above for source in sources for name in source.names for above in lineage(name)}


def signs(sources: Iterable[Source]) -> tuple[list[str], list[str]]:
    """The names in these files that speak for version 1, and those that speak for version 2."""
    used = names_in(sources)
    later = VERSION_2_NAMES if used & _EAGER_SWITCHES else VERSION_2_NAMES | _EAGER_NAMES
    return sorted(used & (VERSION_1_NAMES | _VERSION_1_LIBRARIES)), sorted(used & later)


def needs_version_1(program: Program) -> bool | None:
    """True for a TensorFlow 1 program, False for a TensorFlow 2 one, and None if nothing tells."""
    first, second = signs(program.sources)
    return False if second else True if first else None
