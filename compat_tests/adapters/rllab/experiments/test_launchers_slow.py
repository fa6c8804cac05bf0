"""Whole launchers under `gymport run`."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from compat_tests.support import GYMPORT, run_gymport
from gymport.adapters.rllab.experiments import load_policy

from .parts import RECORDED, launch, read_progress, write_launcher


def test_a_sweep_with_every_snapshot_mode(tmp_path):
    launch(tmp_path, """
        sweep = VariantGenerator()
        sweep.add("mode", ["all", "gap", "none"])
        for v in sweep.variants():
            run_experiment_lite(lambda v: puck().train(), variant=v, exp_prefix="my_sweep",
                                exp_name=v.mode, snapshot_mode=v.mode, snapshot_gap=2, seed=1)
    """)  # fmt: skip
    sweep = tmp_path / "data" / "local" / "my-sweep"
    saved = {run.name: sorted(path.stem for path in run.glob("*.pkl")) for run in sweep.iterdir()}
    assert saved == {"all": ["itr_0", "itr_1", "itr_2"], "gap": ["itr_0", "itr_2"], "none": []}
    assert len({(run / "progress.csv").read_text() for run in sweep.iterdir()}) == 1
    assert json.loads((sweep / "gap" / "variant.json").read_text())["mode"] == "gap"


def test_both_styles_give_one_curve_with_workers_and_an_env_of_the_launchers_own(tmp_path):
    launch(tmp_path, """
        import os
        from rllab.spaces import Box

        class Wide(PuckEnv):
            action_space = property(lambda self: Box(-1, 1, (2,)))

            def log_diagnostics(self, paths):
                logger.record_tabular("Setting", os.environ["SETTING"])

        options = dict(seed=4, n_parallel=2, env={"SETTING": "5"})
        run_experiment_lite(lambda _: puck(Wide()).train(), log_dir="function", **options)
        stub(globals())
        run_experiment_lite(puck(Wide()).train(), log_dir="stub", **options)
    """)  # fmt: skip
    function, stub = (
        read_progress(tmp_path / run / "progress.csv") for run in ("function", "stub")
    )
    np.testing.assert_equal(function, stub)
    assert list(stub["Setting"]) == [5, 5, 5]
    algo = json.loads((tmp_path / "stub" / "params.json").read_text())["json_args"]["algo"]
    assert (algo["batch_size"], algo["policy"]["hidden_sizes"]) == (100, [8])


def test_a_tf_launcher_on_a_gym_env_with_a_plot(tmp_path):
    result = launch(tmp_path, """
        import tensorflow as tf
        from rllab.envs.gym_env import GymEnv
        from sandbox.rocky.tf.algos.trpo import TRPO
        from sandbox.rocky.tf.envs.base import TfEnv
        from sandbox.rocky.tf.optimizers.conjugate_gradient_optimizer import (
            ConjugateGradientOptimizer, FiniteDifferenceHvp)
        from sandbox.rocky.tf.policies.categorical_mlp_policy import CategoricalMLPPolicy

        def task(_):
            env = TfEnv(normalize(GymEnv("CartPole-v1", record_video=False, record_log=False)))
            policy = CategoricalMLPPolicy("policy", env.spec, hidden_nonlinearity=tf.nn.relu)
            by_differences = FiniteDifferenceHvp(base_eps=1e-5)
            optimizer = ConjugateGradientOptimizer(hvp_approach=by_differences)
            with tf.Session() as sess:
                TRPO(env=env, policy=policy, baseline=LinearFeatureBaseline(env.spec), n_itr=14,
                     batch_size=1500, max_path_length=100, optimizer=optimizer, step_size=0.02,
                     plot=True).train(sess)

        run_experiment_lite(task, log_dir="run", seed=1, plot=True, snapshot_mode="last")
    """)  # fmt: skip
    returns = read_progress(tmp_path / "run" / "progress.csv")["AverageReturn"]
    assert returns[-1] > 2 * returns[0]
    assert "learning_curve.png" in result.stderr
    assert np.asarray(Image.open(tmp_path / "run" / "learning_curve.png")).std() > 0
    assert load_policy(tmp_path / "run" / "params.pkl").get_action(np.zeros(4))[0] in (0, 1)


def test_a_failed_task_gives_its_traceback_and_can_be_resumed(tmp_path):
    result = launch(tmp_path, """
        import os

        class Fragile(PuckEnv):
            def log_diagnostics(self, paths):
                if len(logger.tabular_history()) == 2 and not os.path.exists("mended"):
                    raise KeyError("cracked")

        run_experiment_lite(lambda _: puck(Fragile(), n_itr=4).train(), log_dir="run", seed=1)
    """, status=1)  # fmt: skip
    for text in result.stderr, (tmp_path / "run" / "debug.log").read_text():
        assert 'raise KeyError("cracked")' in text
    before = read_progress(tmp_path / "run" / "progress.csv")

    (tmp_path / "mended").touch()
    launch(tmp_path, 'run_experiment_lite(resume_from="run/itr_0.pkl", log_dir="run", seed=1)')
    after = read_progress(tmp_path / "run" / "progress.csv")
    assert list(after["Iteration"]) == [0, 1, 2, 3]
    assert after["AverageReturn"][0] == before["AverageReturn"][0]
    assert abs(after["ExplainedVariance"][1]) > 0.01  # The baseline came back too.


def test_a_refusal_inside_a_task_is_one_line(tmp_path):
    result = launch(tmp_path, "run_experiment_lite(lambda _: puck(batch_size=0))", status=2)
    _, choice, refusal = result.stderr.splitlines()
    assert "built-in rllab" in choice and "batch_size" in refusal


@pytest.mark.parametrize(
    "file", ["trpo_puck/params.pkl", "vpg_corridor/params.pkl", "snapshot_v1.pkl"]
)
def test_stored_snapshots_train_on(tmp_path, file):
    launch(tmp_path, f"""
        import joblib
        data = joblib.load({str(RECORDED / file)!r})
        data["algo"].n_itr = 21
        joblib.dump(data, "longer.pkl")
        run_experiment_lite(resume_from="longer.pkl", log_dir="run", seed=1)
    """)  # fmt: skip
    resumed = read_progress(tmp_path / "run" / "progress.csv")
    run = "vpg_corridor" if "vpg" in file else "trpo_puck"
    last = read_progress(RECORDED / run / "progress.csv")["AverageReturn"][-1]
    assert list(resumed["Iteration"]) == [20]
    assert resumed["AverageReturn"][0] == pytest.approx(last, rel=0.3)


def test_joblib_gives_the_policy_without_the_envs_code(tmp_path):
    (tmp_path / "play.py").write_text(
        "import sys, joblib\n"
        "data = joblib.load(sys.argv[1])\n"
        "print(data['policy'].get_action([0.5, -0.25, 0, 0])[1]['mean'].tolist())\n"
        "data['env'].reset()\n"
    )
    result = run_gymport("run", "play.py", RECORDED / "trpo_puck" / "params.pkl", cwd=tmp_path)
    recorded = json.loads((RECORDED / "trpo_puck" / "policy_outputs.json").read_text())
    assert json.loads(result.stdout) == pytest.approx(recorded[0]["mean"])
    assert result.returncode == 2 and "puck_env.PuckEnv" in result.stderr.splitlines()[-1]


@pytest.mark.skipif(sys.platform != "linux", reason="needs file size limits and process groups")
def test_a_run_killed_in_the_middle_of_a_write_leaves_the_last_snapshot(tmp_path):
    result = launch(tmp_path, """
        import resource, signal

        class Doomed(PuckEnv):
            def log_diagnostics(self, paths):
                if len(logger.tabular_history()) == 2:
                    # The system now kills the process when a file passes 6,000 bytes.
                    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
                    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                    resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

        run_experiment_lite(lambda _: puck(Doomed(), store_paths=True).train(), log_dir="run",
                            snapshot_mode="last")
    """, status=1)  # fmt: skip
    assert f"killed by signal {signal.SIGXFSZ:d}" in result.stderr
    assert [path.stat().st_size for path in (tmp_path / "run").glob(".params*")] == [6000]
    assert load_policy(tmp_path / "run" / "params.pkl").get_action(np.zeros(4))[0].shape == (2,)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a child of its parent's end")
def test_killing_the_launcher_ends_the_task_and_its_workers(tmp_path):
    script = write_launcher(
        tmp_path, "run_experiment_lite(lambda _: puck(n_itr=10**4).train(), n_parallel=2)"
    )
    command = [GYMPORT, "run", script]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        assert any("iterations done" in line for line in process.stdout)
        os.kill(process.pid, signal.SIGKILL)
        # The pipe closes only when every process that shares it has ended.
        assert "10000 of 10000" not in process.stdout.read()


def test_an_env_that_the_copy_of_rllab_registers_reaches_the_task(tmp_path):
    (tmp_path / "rllab" / "envs").mkdir(parents=True)
    (tmp_path / "rllab" / "envs" / "__init__.py").write_text(
        "from gym.envs.registration import register\n"
        "register('Pole-v0', entry_point='gym.envs.classic_control:CartPoleEnv')\n"
    )
    result = launch(tmp_path, """
        from rllab.envs.gym_env import GymEnv
        run_experiment_lite(lambda _: GymEnv("Pole-v0", record_video=False).reset())
    """)  # fmt: skip
    assert "Discrete(2)" in result.stdout and result.stderr.count("built-in rllab") == 1
