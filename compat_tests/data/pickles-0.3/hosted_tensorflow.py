"""`gymport run --rllab CLONE hosted_tensorflow.py write|read`. Release 0.3.0 wrote the snapshot."""
import json
import sys

import joblib
import numpy as np
import tensorflow as tf
from rllab.baselines.linear_feature_baseline import LinearFeatureBaseline
from rllab.envs.box2d.cartpole_env import CartpoleEnv
from rllab.misc.instrument import run_experiment_lite
from sandbox.rocky.tf.algos.vpg import VPG
from sandbox.rocky.tf.envs.base import TfEnv
from sandbox.rocky.tf.policies.gaussian_mlp_policy import GaussianMLPPolicy


def task(_):
    env = TfEnv(CartpoleEnv())
    policy = GaussianMLPPolicy("policy", env.spec, hidden_sizes=(4,), hidden_nonlinearity=tf.nn.relu,
                               std_hidden_nonlinearity=tf.contrib.rnn.LayerNormBasicLSTMCell)
    VPG(env, policy, LinearFeatureBaseline(env.spec), batch_size=20, max_path_length=10, n_itr=1).train()


if sys.argv[1] == "write":
    run_experiment_lite(task, log_dir="out/tensorflow", seed=1, snapshot_mode="last")
else:
    with tf.Session():
        policy = joblib.load("hosted_tensorflow.pkl")["policy"]
        print(json.dumps({"weights": policy.get_param_values().tolist(),
                          "mean": policy.get_action(np.ones(4))[1]["mean"].tolist()}))
