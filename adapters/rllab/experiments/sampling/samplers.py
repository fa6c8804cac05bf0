"""From paths to the batch that an algorithm learns on."""

from typing import Any

import numpy as np

from gymport.common.errors import UsageError

from ...api import logger, special, tensor_utils
from . import parallel_sampler

Paths = list[dict[str, Any]]


def center_advantages(advantages: np.ndarray) -> np.ndarray:
    return (advantages - advantages.mean()) / (advantages.std() + 1e-8)


def shift_advantages_to_positive(advantages: np.ndarray) -> np.ndarray:
    return advantages - advantages.min() + 1e-8


class Sampler:
    def start_worker(self) -> None:
        raise NotImplementedError

    def obtain_samples(self, itr: int) -> Paths:
        raise NotImplementedError

    def process_samples(self, itr: int, paths: Paths) -> dict[str, Any]:
        raise NotImplementedError

    def shutdown_worker(self) -> None:
        raise NotImplementedError


class BaseSampler(Sampler):
    def __init__(self, algo: Any) -> None:
        self.algo = algo

    def process_samples(self, itr: int, paths: Paths) -> dict[str, Any]:
        """Join the paths, with advantages from the baseline as it was, and then refit that."""
        algo, baseline = self.algo, self.algo.baseline
        if algo.policy.recurrent:
            raise UsageError("gymport does not train recurrent policies. Use an MLP policy.")
        if hasattr(baseline, "predict_n"):
            predictions = baseline.predict_n(paths)
        else:
            predictions = [baseline.predict(path) for path in paths]
        for path, values in zip(paths, predictions, strict=True):
            self._add_targets(path, values)
        batch = _joined(paths)
        if algo.center_adv:
            batch["advantages"] = center_advantages(batch["advantages"])
        if algo.positive_adv:
            batch["advantages"] = shift_advantages_to_positive(batch["advantages"])
        explained = special.explained_variance_1d(
            np.concatenate(predictions, axis=None), batch["returns"]
        )
        entropy = np.mean(algo.policy.distribution.entropy(batch["agent_infos"]))
        if hasattr(baseline, "fit_with_samples"):
            baseline.fit_with_samples(paths, batch)
        else:
            baseline.fit(paths)
        _record_returns(itr, paths, explained, entropy)
        return batch

    def _add_targets(self, path: dict[str, Any], predictions: Any) -> None:
        rewards, discount = path["rewards"], self.algo.discount
        if np.ndim(rewards) != 1:
            raise UsageError(
                f"The env's reward must be one number, not an array of shape {rewards.shape[1:]}."
            )
        # The value after the last step is 0 even if the path was only cut short, as in rllab.
        values = np.append(predictions, 0)
        surprises = rewards + discount * values[1:] - values[:-1]
        path["advantages"] = special.discount_cumsum(surprises, discount * self.algo.gae_lambda)
        path["returns"] = special.discount_cumsum(rewards, discount)


def _joined(paths: Paths) -> dict[str, Any]:
    lengths = [len(path["rewards"]) for path in paths]
    batch: dict[str, Any] = {
        key: np.concatenate([path[key] for path in paths])
        for key in ("observations", "actions", "rewards", "returns", "advantages")
    }
    for key in ("env_infos", "agent_infos"):
        batch[key] = tensor_utils.concat_tensor_dict_list([path[key] for path in paths], lengths)
    return batch | {"paths": paths}


def _record_returns(itr: int, paths: Paths, explained: float, entropy: float) -> None:
    totals = np.array([np.sum(path["rewards"], dtype=float) for path in paths])
    columns = {
        "Iteration": itr,
        "AverageDiscountedReturn": np.mean([path["returns"][0] for path in paths]),
        "AverageReturn": totals.mean(),
        "ExplainedVariance": explained,
        "NumTrajs": len(paths),
        "Entropy": entropy,
        "Perplexity": np.exp(entropy),
        "StdReturn": totals.std(),
        "MaxReturn": totals.max(),
        "MinReturn": totals.min(),
    }
    for name, value in columns.items():
        logger.record_tabular(name, value)


class BatchSampler(BaseSampler):
    """Samples one path after another, in each worker."""

    def start_worker(self) -> None:
        parallel_sampler.populate_task(self.algo.env, self.algo.policy, self.algo.scope)

    def shutdown_worker(self) -> None:
        parallel_sampler.terminate_task(self.algo.scope)

    def _env_params(self) -> Any:
        return None

    def obtain_samples(self, itr: int) -> Paths:
        algo = self.algo
        paths = parallel_sampler.sample_paths(
            algo.policy.get_param_values(),
            algo.batch_size,
            algo.max_path_length,
            self._env_params(),
            algo.scope,
        )
        if algo.whole_paths:
            return paths
        return parallel_sampler.truncate_paths(paths, algo.batch_size)
