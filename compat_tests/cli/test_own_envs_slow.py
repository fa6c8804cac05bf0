import json
import sys

import numpy as np
import pytest

from compat_tests.support import framework, run_gymport
from gymport.common.errors import UsageError
from gymport.common.recording import record

from .test_own_envs import imports_as_they_were, own_file, refusal, result  # noqa: F401

BRIEFLY = "--steps 64 --set num_trajectories=2 --set num_steps_trajectory=32"
BRIEFLY += " --set num_episodes_validate=2"


@pytest.mark.skipif(sys.platform == "win32", reason="The env calls the C library by no name.")
def test_what_a_simulator_prints_from_c_stays_out_of_the_json():
    done = run_gymport("eval", "own.py:PrintsFromC", "--policy", "random", "--json")
    assert json.loads(done.stdout)["mean_length"] == 8
    assert "stepped" in done.stderr


def test_training_repeats_on_an_env_that_draws_globally(result):  # noqa: F811
    framework("torch")
    first, again = (result(f"train own.py:DrawsGlobally {BRIEFLY}")["last"] for _ in range(2))
    assert first == again


def test_a_policy_is_refused_in_another_action_space(result, refusal):  # noqa: F811
    framework("torch")
    result(f"train own.py:Prints {BRIEFLY} --out run")
    assert "takes actions in MultiDiscrete" in refusal("eval own.py:Masked --policy run")


@pytest.mark.parametrize(
    ("role", "other", "opponent"),
    [("defender", "attacker", "greedy"), ("attacker", "defender", "admit-all")],
)
def test_a_run_plays_against_the_opponent_of_its_training(role, other, opponent, result):  # noqa: F811
    framework("torch")
    result(f"train PlatoonDefense-v0 {BRIEFLY} --role {role} --opponent {opponent} --out run")
    named = result(f"play run --{other} {opponent} --text")
    assert result("play run --text") == named


def test_a_video_takes_rgba_frames_and_refuses_a_new_size():
    ffmpeg = framework("imageio_ffmpeg")
    with record("red.mp4", 10) as add:
        for _ in range(3):
            add(np.full((16, 16, 4), [255, 0, 0, 255], np.uint8))
    _, *frames = ffmpeg.read_frames("red.mp4")
    assert len(frames) == 3
    assert np.allclose(np.frombuffer(frames[2], np.uint8).reshape(-1, 3), [255, 0, 0], atol=4)
    with pytest.raises(UsageError, match="one size"), record("grows.mp4", 10) as add:
        add(np.zeros((16, 16, 3), np.uint8))
        add(np.zeros((18, 16, 3), np.uint8))


def test_a_gamepad_plays_a_run_with_the_settings_of_its_training(result):  # noqa: F811
    framework("torch")
    framework("pygame")
    result(f"train GridCollect-v0 {BRIEFLY} --env max_episode_steps=4 --out run")
    for subject in "run", "GridCollect-v0 --policy run":
        shown = result(f"play {subject} --gamepad --out a.gif --episodes 2 --max-steps 20")
        assert len(shown["returns"]) == 2


def test_an_early_version_of_a_core_env_is_not_called_out_of_date():
    done = run_gymport("eval", "Platoon-v3", "--policy", "noop", "--episodes", 2)
    assert (done.returncode, done.stderr) == (0, "")
