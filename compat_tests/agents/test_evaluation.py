import subprocess
import sys

import gymnasium
import pytest

from gymport.agents.evaluation import Evaluation, evaluate


def test_the_summary_gives_students_and_wilsons_intervals():
    summary = Evaluation([1.0, 2.0, 3.0], [4, 4, 7], [True, True, True], 0).summary()
    assert (summary["mean_return"], summary["mean_length"], summary["win_rate"]) == (2, 5, 1)
    assert summary["return_interval"] == pytest.approx([-0.4841, 4.4841], abs=1e-4)
    assert summary["win_rate_interval"] == pytest.approx([0.4385, 1], abs=1e-4)


def test_one_episode_has_no_interval_and_an_env_without_wins_no_rate():
    summary = evaluate(gymnasium.make("CartPole-v1"), lambda _: 0, episodes=1).summary()
    assert summary["return_interval"] is None
    assert "win_rate" not in summary


def test_a_seed_repeats_the_episodes_and_they_differ_from_each_other():
    def returns(seed):
        return evaluate(gymnasium.make("Pendulum-v1"), lambda _: [0], 3, seed, max_steps=5).returns

    assert returns(1) == returns(1) != returns(2)
    assert len(set(returns(1))) == 3


def test_an_endless_episode_is_stopped_and_counted():
    env = gymnasium.make("MountainCar-v0").unwrapped
    played = evaluate(env, lambda _: 1, episodes=2, max_steps=300)
    assert (played.returns, played.stopped_episodes) == ([-300, -300], 2)


def test_a_scripted_policy_needs_no_torch():
    script = (
        "import sys; from gymport.cli.main import execute;"
        "status = execute('eval CloudArena-v1 --policy rule-based --episodes 2'.split());"
        "assert status == 0 and 'torch' not in sys.modules"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "win rate     100.0%" in done.stdout
