from gymport.adapters.rllab.api.console import query_yes_no
from gymport.adapters.rllab.experiments.launching.commands import ensure_dir, to_local_command
from gymport.adapters.rllab.experiments.launching.launcher import run_experiment_lite, timestamp
from gymport.adapters.rllab.experiments.launching.stubs import (
    StubAttr,
    StubBase,
    StubClass,
    StubMethodCall,
    StubObject,
    concretize,
    stub,
)
from gymport.adapters.rllab.experiments.launching.variants import (
    VariantDict,
    VariantGenerator,
    variant,
)

__all__ = [
    "StubAttr",
    "StubBase",
    "StubClass",
    "StubMethodCall",
    "StubObject",
    "VariantDict",
    "VariantGenerator",
    "concretize",
    "ensure_dir",
    "query_yes_no",
    "run_experiment_lite",
    "stub",
    "timestamp",
    "to_local_command",
    "variant",
]
