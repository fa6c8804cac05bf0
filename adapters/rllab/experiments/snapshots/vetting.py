"""The names in a snapshot that are built without `--trust`: envs, spaces and networks."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gymport.common.placeholders import Placeholder
from gymport.common.trust import Untrusted, is_plain, is_projects, is_within

from ....hook.rllab_choice import hosted_rllab

_PARTS = [
    "baselines",
    "core",
    "distributions",
    "envs",
    "policies",
    "q_functions",
    "regressors",
    "spaces",
]
_CLASSES = (
    *(f"{root}.{part}" for root in ("rllab", "sandbox.rocky.tf") for part in _PARTS),
    *(f"{root}.{x}" for root in ("gym", "gymnasium") for x in ("envs", "spaces", "wrappers")),
    *(f"{root}.{x}" for root in ("theano", "pytensor") for x in ("scalar", "tensor")),
    *[
        "env_utils",
        "gym_env",
        "platoonenv",
        "lasagne.init",
        "lasagne.layers",
        "lasagne.nonlinearities",
        "numpy.random",
        "rllab.misc.ext",
        "gym.utils.seeding",
        "tensorflow.python.ops.init_ops",
        "gymport.envs",
        "gymport.common.streams",
        "gymport.adapters.gym",
        "gymport.adapters.mujoco",
        "gymport.adapters.rllab",
        "gymport.adapters.providers.theano",
    ],
)
# These start processes or open other pickles.
_NEVER = tuple(
    f"gymport.adapters.rllab.experiments.{x}" for x in ("launching", "sampling", "snapshots")
)
_ACTIVATIONS = re.compile(
    r"(lasagne|gymport\.adapters\.rllab\.experiments(\.\w+)*)\.nonlinearities\.\w+"
    r"|(tensorflow\.python\.ops|theano\.tensor|gymport\.adapters\.rllab)[\w.]*"
    r"\.(elu|identity|leaky_relu|relu6?|selu|sigmoid|softmax|softplus|softsign|tanh)"
    r"|numpy\.random\.(_pickle\.)?_+\w+_ctor|numpy\.random\.bit_generator\.__pyx_unpickle_\w+"
    r"|gymport\.adapters\.[\w.]+\.(_blank|make_served)"
)
# gym imports the module of an id or an entry point, and Mako runs the code in a template.
_NAMES_CODE = re.compile(r"([A-Za-z_][\w.]*):[\w./-]+|.*\.mako|template_string", re.DOTALL)


def _is_known(module: str, file: Path) -> bool:
    if is_within(module, _CLASSES):
        return not is_within(module, _NEVER)
    return is_projects(module, file, list(filter(None, [hosted_rllab()])))


def vetted(module: str, name: str, load: Callable[[], Any], file: Path) -> Any:
    """What `load` gives for a name, or else `Untrusted`, before anything unknown is imported."""
    if is_plain(module, name):
        return load()
    if name.isidentifier() and _ACTIVATIONS.fullmatch(f"{module}.{name}"):
        found = load()
        # A module also has the names that it imports.
        home = str(getattr(found, "__module__", None) or module)
        if home.startswith(("gymport.", "lasagne.", "numpy", "pytensor.", "tensorflow", "theano")):
            return found
    # Our classes may be named by the modules of an earlier release.
    elif name.isidentifier() and (
        _is_known(module, file) or is_within(module, ["gymport.adapters"])
    ):
        found = load()
        if isinstance(found, Placeholder) or (
            isinstance(found, type) and _is_known(found.__module__, file)
        ):
            return found
    raise Untrusted(file, f"{module}.{name}")


def check_text(text: str, file: Path) -> None:
    found = _NAMES_CODE.fullmatch(text)
    if found and not (found[1] and _is_known(found[1], file)):
        raise Untrusted(file, repr(text))
