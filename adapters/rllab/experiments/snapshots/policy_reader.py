"""Building a policy from the description in a snapshot, with our own classes only."""

from collections import OrderedDict
from typing import Any

import numpy as np

from gymport.common.errors import UsageError

from ....moved import current_home
from ...api.base import EnvSpec
from ...api.seeding import weight_rng
from ...api.snapshot_format import FileName
from ...api.spaces import Box, Dict, Discrete, Product
from ..models import nonlinearities
from ..models.distributions import DiagonalGaussian
from ..models.network import MLP
from ..models.policies import CategoricalMLPPolicy, GaussianMLPPolicy, Policy
from ..tf import models as tf_models
from .graph_names import StoredInitializer, counterpart
from .records import Description, Record, numpy_value
from .unpacking import reporting_damage

_TF = "sandbox.rocky.tf"
# Each class that a policy may consist of, and the modules in which rllab had it.
_OLD_HOMES: dict[Any, list[str]] = {
    GaussianMLPPolicy: ["rllab.policies.gaussian_mlp_policy"],
    CategoricalMLPPolicy: ["rllab.policies.categorical_mlp_policy"],
    MLP: ["rllab.core.network"],
    tf_models.GaussianMLPPolicy: [f"{_TF}.policies.gaussian_mlp_policy"],
    tf_models.CategoricalMLPPolicy: [f"{_TF}.policies.categorical_mlp_policy"],
    tf_models.MLP: [f"{_TF}.core.network"],
    DiagonalGaussian: ["rllab.distributions.diagonal_gaussian"],
    EnvSpec: ["rllab.envs.env_spec"],
    Box: ["rllab.spaces.box", f"{_TF}.spaces.box"],
    Discrete: ["rllab.spaces.discrete", f"{_TF}.spaces.discrete"],
    Product: ["rllab.spaces.product", f"{_TF}.spaces.product"],
    Dict: [],
    OrderedDict: [],
    StoredInitializer: [],
    nonlinearities.LeakyRectify: [],
    **{function: [] for function in nonlinearities.BY_NAME.values()},
}
_ALLOWED = {
    f"{module}.{part.__name__}": part
    for part, homes in _OLD_HOMES.items()
    for module in [part.__module__, *homes]
}

# The attributes that are the constructor's arguments, for classes that pickle their attributes.
_ATTRIBUTES: dict[Any, list[str]] = {
    Box: ["low", "high"],
    Discrete: ["_n"],
    Product: ["_components"],
    Dict: ["spaces"],
    nonlinearities.LeakyRectify: ["leakiness"],
    StoredInitializer: [],
}


class NeedsCode(UsageError):
    """The policy is not one of the stock ones."""


class _Builder:
    def __init__(self, path: FileName) -> None:
        self._path = path
        self._built: dict[int, Any] = {}

    def build(self, value: Any) -> Any:
        if not isinstance(value, Record | list | tuple | dict):
            return value
        if id(value) not in self._built:  # A pickle may refer to one part any number of times.
            self._built[id(value)] = self._build_once(value)
        return self._built[id(value)]

    def _build_once(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.build(item) for key, item in value.items()}
        if not isinstance(value, Record):
            return type(value)(map(self.build, value))
        if (array := numpy_value(value)) is not None:
            return array
        if value.name == "_reconstructor":  # How protocols 0 and 1 create an object.
            return self._instance(self._allowed(value.args[0]), value)
        kind = self._allowed(value)
        return kind if value.called is None else self._instance(kind, value)

    def _allowed(self, record: Record) -> Any:
        if (record.module.partition(".")[0], record.name) == ("numpy", "tanh"):
            return nonlinearities.tanh  # Its module differs between versions of NumPy.
        home = current_home(record.module, record.name)
        found = _ALLOWED.get(f"{home}.{record.name}") or counterpart(record.module, record.name)
        if found not in _OLD_HOMES:
            by_value = record.module.startswith("cloudpickle")
            what = "code from its launcher" if by_value else record.dotted_name
            raise NeedsCode(
                f"The policy in {self._path} needs {what}, and load_policy builds only the stock "
                "Gaussian and categorical MLP policies. If you trust the file and have that code, "
                'use joblib.load(path)["policy"] under `gymport run`.'
            )
        return found

    def _instance(self, kind: Any, record: Record) -> Any:
        if kind is OrderedDict:
            return OrderedDict(self.build(record.entries))
        if kind in _ATTRIBUTES:
            return kind(*(self.build(record.state[name]) for name in _ATTRIBUTES[kind]))
        state = self.build(record.state)
        instance = kind(*state["__args"], **state["__kwargs"])
        if kind is not EnvSpec:
            instance.set_param_values(np.asarray(state["params"], dtype=float))
        return instance


def read_policy(snapshot: Description) -> Policy:
    path, content = snapshot.path, snapshot.part("policy")
    # The constructors draw initial weights, and loading must not shift anyone's random numbers.
    generator = weight_rng()
    before = generator.get_state()
    try:
        with reporting_damage(path):
            policy = _Builder(path).build(content)
    finally:
        generator.set_state(before)
    if not isinstance(policy, Policy):
        raise UsageError(f"{path} holds a {type(policy).__name__}, not a policy.")
    return policy
