"""`gymport run --rllab CLONE hosted.py write|read theano|mujoco`. Release 0.3.0 wrote the snapshots."""
import json
import sys

import joblib
import numpy as np
from rllab.algos.vpg import VPG
from rllab.baselines.linear_feature_baseline import LinearFeatureBaseline
from rllab.envs.mujoco.swimmer_env import SwimmerEnv
from rllab.envs.normalized_env import normalize
from rllab.misc import ext
from rllab.misc.instrument import run_experiment_lite
from rllab.policies.gaussian_mlp_policy import GaussianMLPPolicy

import gymnasium
from gymport.adapters import to_rllab

kind = sys.argv[2]


def task(_):
    env = normalize(SwimmerEnv() if kind == "mujoco" else to_rllab(gymnasium.make("Pendulum-v1")))
    policy = GaussianMLPPolicy(env.spec, hidden_sizes=(4,))
    VPG(env, policy, LinearFeatureBaseline(env.spec), batch_size=20, max_path_length=10, n_itr=1).train()


if sys.argv[1] == "write":
    run_experiment_lite(task, log_dir="out/" + kind, seed=1, snapshot_mode="last")
else:
    snapshot = joblib.load("hosted_%s.pkl" % kind)
    ext.set_seed(2)
    observation = snapshot["env"].reset()
    mean = snapshot["policy"].get_action(observation)[1]["mean"]
    print(json.dumps({"mean": mean.tolist(), "next": snapshot["env"].step(mean)[0].tolist()}))
