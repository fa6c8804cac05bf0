"""Whole programs on the simulators, each in a process of its own."""

from compat_tests.support import framework, run_gymport

framework("mujoco")

LAUNCHER = """
import sys
import numpy as np
from rllab.algos.trpo import TRPO
from rllab.baselines.linear_feature_baseline import LinearFeatureBaseline
from rllab.envs.box2d.cartpole_env import CartpoleEnv
from rllab.envs.gym_env import GymEnv
from rllab.envs.normalized_env import normalize
from rllab.policies.gaussian_mlp_policy import GaussianMLPPolicy
from rllab.sampler import parallel_sampler

parallel_sampler.initialize(2)
for env in CartpoleEnv(), GymEnv("Hopper-v1", record_video=False, record_log=False):
    env = normalize(env)
    policy, baseline = GaussianMLPPolicy(env.spec), LinearFeatureBaseline(env.spec)
    TRPO(env=env, policy=policy, baseline=baseline, batch_size=100, n_itr=1).train()
"""


def test_envs_run_in_sampler_workers_and_the_notice_comes_once(tmp_path):
    framework("Box2D")
    (tmp_path / "launch.py").write_text(LAUNCHER)
    done = run_gymport("run", "--rllab", "builtin", "launch.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("AverageReturn") == 2
    assert done.stderr.count("stands in for") == 1


def test_play_writes_a_video_without_a_screen(tmp_path, gl):
    from PIL import Image

    out = tmp_path / "reach.gif"
    sizes = "--env", "width=64", "--env", "height=48"
    done = run_gymport("play", "Reacher-v1", "--out", out, *sizes)
    assert done.returncode == 0, done.stderr
    with Image.open(out) as video:
        assert (video.size, video.n_frames > 10) == ((64, 48), True)
