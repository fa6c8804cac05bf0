"""TRPO on CartPole-v0 and Pendulum-v0, beside three runs of the real rllab on gym 0.7.4.

The envs draw differently, so the curves are compared as distributions. The measure of learning
speed is the mean of AverageReturn over all iterations.
"""

import argparse
import contextlib
import io
import sys
from pathlib import Path

import numpy as np

from gymport.adapters import legacy_imports

RECORDED = Path(__file__).resolve().parent.parent / "compat_tests" / "data" / "rllab" / "trpo_gym"
LAST_ITERATIONS = 5


def train(env_id: str, seed: int, iterations: int) -> list[float]:
    from rllab.algos.trpo import TRPO
    from rllab.baselines.linear_feature_baseline import LinearFeatureBaseline
    from rllab.envs.gym_env import GymEnv
    from rllab.envs.normalized_env import normalize
    from rllab.misc import ext, logger
    from rllab.policies.categorical_mlp_policy import CategoricalMLPPolicy
    from rllab.policies.gaussian_mlp_policy import GaussianMLPPolicy

    with logger.session(), contextlib.redirect_stdout(io.StringIO()):
        ext.set_seed(seed)
        env = normalize(GymEnv(env_id, record_video=False, record_log=False))
        kind = CategoricalMLPPolicy if hasattr(env.action_space, "n") else GaussianMLPPolicy
        TRPO(
            env=env,
            policy=kind(env.spec, hidden_sizes=(32, 32)),
            baseline=LinearFeatureBaseline(env.spec),
            batch_size=4000,
            max_path_length=200,
            n_itr=iterations,
            discount=0.99,
            step_size=0.01,
        ).train()
        return [float(row["AverageReturn"]) for row in logger.tabular_history()]


def recorded_curves(env_id: str) -> np.ndarray:
    files = sorted(RECORDED.glob(f"{env_id}_seed*.csv"))
    return np.array([np.genfromtxt(f, delimiter=",", names=True)["AverageReturn"] for f in files])


def summary(curves: np.ndarray) -> str:
    each = ", ".join(f"{mean:.1f}" for mean in curves.mean(axis=1))
    last = curves[:, -LAST_ITERATIONS:].mean()
    return f"mean {curves.mean():.1f} ({each}); last {LAST_ITERATIONS} iterations {last:.1f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = range(1, parser.parse_args().seeds + 1)
    legacy_imports()
    slower = False
    for env_id in ("CartPole-v0", "Pendulum-v0"):
        theirs = recorded_curves(env_id)
        ours = np.array([train(env_id, seed, theirs.shape[1]) for seed in seeds])
        keeps_up = ours.mean() >= theirs.mean(axis=1).min()
        slower |= not keeps_up
        print(f"{env_id}, {theirs.shape[1]} iterations")
        print(f"  rllab    {summary(theirs)}\n  gymport  {summary(ours)}")
        print(f"  our mean is {'at or above' if keeps_up else 'BELOW'} rllab's slowest seed")
    return int(slower)


if __name__ == "__main__":
    sys.exit(main())
