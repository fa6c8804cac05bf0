"""Estimates of the return, which the algorithms subtract from it."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gymport.common.errors import UsageError

Path = Mapping[str, Any]


class Baseline:
    def __init__(self, env_spec: Any = None) -> None:
        self._mdp_spec = env_spec

    @property
    def algorithm_parallelized(self) -> bool:
        return False

    def fit(self, paths: Sequence[Path]) -> None:
        raise NotImplementedError

    def predict(self, path: Path) -> np.ndarray:
        raise NotImplementedError

    def get_param_values(self, **tags: bool) -> Any:
        raise NotImplementedError

    def set_param_values(self, val: Any, **tags: bool) -> None:
        raise NotImplementedError

    def log_diagnostics(self, paths: Sequence[Path]) -> None:
        pass


class ZeroBaseline(Baseline):
    def fit(self, paths: Sequence[Path]) -> None:
        pass

    def predict(self, path: Path) -> np.ndarray:
        return np.zeros(len(path["rewards"]))

    def get_param_values(self, **tags: bool) -> None:
        return None

    def set_param_values(self, val: Any, **tags: bool) -> None:
        pass


@functools.lru_cache(maxsize=64)
def _time_features(steps: int) -> np.ndarray:
    time = np.arange(steps) / 100
    return np.column_stack([time, time**2, time**3, np.ones(steps)])


class LinearFeatureBaseline(Baseline):
    """Ridge regression on the observation, its square, and three powers of the time."""

    def __init__(self, env_spec: Any = None, reg_coeff: float = 1e-5) -> None:
        # rllab's snapshots hold these two attributes, and its users' subclasses read them.
        self._coeffs: np.ndarray | None = None
        self._reg_coeff = reg_coeff

    def _features(self, path: Path) -> np.ndarray:
        seen = np.clip(path["observations"], -10, 10)
        return np.concatenate([seen, seen**2, _time_features(len(path["rewards"]))], axis=1)

    def fit(self, paths: Sequence[Path]) -> None:
        features = np.vstack([self._features(path) for path in paths])
        gram = features.T @ features
        moments = features.T @ np.concatenate([path["returns"] for path in paths])
        if not (np.isfinite(gram).all() and np.isfinite(moments).all()):
            raise UsageError(
                "The baseline cannot be fitted: an observation is NaN, or a reward is NaN or "
                "infinite. Unless the env is at fault, the policy has diverged: take smaller steps."
            )
        for attempt in range(5):
            ridge = self._reg_coeff * 10**attempt * np.eye(len(gram))
            # rcond=-1 was NumPy's default then. Today's drops directions that rllab kept.
            self._coeffs = np.linalg.lstsq(gram + ridge, moments, rcond=-1)[0]
            if not np.isnan(self._coeffs).any():
                return

    def predict(self, path: Path) -> np.ndarray:
        if self._coeffs is None:
            return np.zeros(len(path["rewards"]))
        return self._features(path) @ self._coeffs

    def get_param_values(self, **tags: bool) -> np.ndarray | None:
        return self._coeffs

    def set_param_values(self, val: Any, **tags: bool) -> None:
        self._coeffs = val
