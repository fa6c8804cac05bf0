"""Tells from a program's sources which TensorFlow it was written for. It imports no TensorFlow."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..listing import listed_names, name_table
from ..names import lineage
from ..program import Program, Source
from ..rllab_choice import hosted_rllab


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
    autodiff compat.v1.disable_eager_execution compat.v1.disable_v2_behavior disable_v2_behavior
    optimizers random.Generator random.set_seed summary.create_file_writer
""")
# Version 1 had these too, for programs that switched eager execution on.
_EAGER_NAMES = _in_tensorflow("GradientTape function")
_EAGER_SWITCHES = _in_tensorflow("enable_eager_execution contrib.eager")

# Installed libraries are not read, so those that need version 1 are named.
_VERSION_1_LIBRARIES = frozenset({"baselines", "spinup", "stable_baselines", "tflearn"})


def _names_in(sources: Iterable[Source]) -> set[str]:
    """Each dotted name that these files use, with the names above it."""
    return {above for source in sources for name in source.names for above in lineage(name)}


@dataclass(frozen=True)
class Signs:
    """What some files use of TensorFlow, and which version that speaks for."""

    names: frozenset[str]

    @classmethod
    def of(cls, sources: Iterable[Source], builtin_rllab: bool = False) -> "Signs":
        """With `builtin_rllab`, a copy of rllab among the files does not run and is left out."""
        # rllab seeds TensorFlow in `ext` whenever it is installed, also for a Theano program.
        unread = {"rllab", "sandbox.rocky"} if builtin_rllab else {"rllab.misc.ext"}
        read = [source for source in sources if unread.isdisjoint(lineage(source.module))]
        own = _VERSION_1_LIBRARIES.intersection(source.module for source in read)
        return cls(frozenset(_names_in(read) - own))

    @property
    def of_version_1(self) -> list[str]:
        return sorted(self.names & (VERSION_1_NAMES | _VERSION_1_LIBRARIES))

    @property
    def of_version_2(self) -> list[str]:
        eager = frozenset() if self.names & _EAGER_SWITCHES else _EAGER_NAMES
        return sorted(self.names & (VERSION_2_NAMES | eager))

    @property
    def needs_version_1(self) -> bool | None:
        """False for a TensorFlow 2 program, and None if nothing tells."""
        return False if self.of_version_2 else True if self.of_version_1 else None

    @property
    def taken_from_tensorflow(self) -> set[str]:
        return {name for name in self.names if name.startswith("tensorflow.")}

    @property
    def only_spells(self) -> bool:
        """Whether it is an rllab launcher whose TensorFlow names the built-in rllab all has."""
        if self.names.isdisjoint(["rllab", "sandbox"]) or self.names & _VERSION_1_LIBRARIES:
            return False
        modules = name_table("tensorflow")
        spelled = {f"{module}.{name}" for module in modules for name in listed_names(module)}
        taken = self.taken_from_tensorflow - modules.keys()
        return all(spelled.intersection(lineage(name)) for name in taken)


def signs_of(program: Program) -> Signs:
    return Signs.of(program.sources, builtin_rllab=hosted_rllab() is None)
