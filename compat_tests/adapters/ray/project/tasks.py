import json
import os
import time
from pathlib import Path

import corridor_env
from rllab.algos.vpg import VPG
from rllab.baselines.linear_feature_baseline import LinearFeatureBaseline
from rllab.misc import logger
from rllab.policies.categorical_mlp_policy import CategoricalMLPPolicy


def meet(place):
    """Go on only once another run has come this far too."""
    Path(place, str(os.getpid())).touch()
    deadline = time.monotonic() + 120
    while len(os.listdir(place)) < 2:
        assert time.monotonic() < deadline, "The runs are not parallel."
        time.sleep(0.05)


def train(variant):
    folder = Path(logger.get_snapshot_dir())
    seen = {"module": corridor_env.__file__, "cwd": os.getcwd(), "folder": str(folder)}
    (folder / "extra").mkdir()
    (folder / "extra" / "seen.json").write_text(json.dumps(seen | {"tag": os.environ.get("TAG")}))
    if variant.get("meet"):
        meet(variant["meet"])
    env = corridor_env.CorridorEnv()
    VPG(
        env=env,
        policy=CategoricalMLPPolicy(env_spec=env.spec, hidden_sizes=(8,)),
        baseline=LinearFeatureBaseline(env_spec=env.spec),
        batch_size=200,
        max_path_length=20,
        n_itr=3,
        optimizer_args={"learning_rate": float(Path("rate.txt").read_text())},
    ).train()


def fail(variant):
    raise KeyError("no such wheel")


def linger(variant):
    logger.record_tabular("Iteration", 0)
    logger.dump_tabular()
    Path(variant["begun"]).touch()
    time.sleep(300)
