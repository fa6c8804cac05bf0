"""The files of TensorBoard and of gym's Monitor, as those libraries write them."""

import pytest

from compat_tests.support import framework, run_gymport
from gymport.adapters.comparison import compare
from gymport.common.errors import UsageError

MONITORED = """
import gym
for folder, seed in ("old", 0), ("new", 0), ("other", 1):
    env = gym.wrappers.Monitor(gym.make("CartPole-v0"), folder, video_callable=False)
    env.seed(seed)
    for _ in range(6):
        env.reset()
        while not env.step(0)[2]:
            pass
    env.close()
"""


def test_the_statistics_of_gyms_monitor(tmp_path):
    (tmp_path / "main.py").write_text(MONITORED)
    done = run_gymport("run", "--stand-in-gym", "main.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    result = compare(tmp_path / "old", tmp_path / "new", tmp_path / "other")
    assert [one.outcome for one in result.verdicts] == ["agree", "differ"]
    assert result.main_column == "r" and result.left_out == ["t"]
    (stats,) = (tmp_path / "new").glob("*.stats.json")
    stats.write_bytes(stats.read_bytes()[:-9])
    with pytest.raises(UsageError, match="not the statistics"):
        compare(tmp_path / "old", tmp_path / "new")


def write_events(folder, last):
    writer = framework("tensorboard.summary").Writer(str(folder))
    for step, value in (0, 1.0), (5, 2.0), (5, last):
        writer.add_scalar("charts/episodic_return", value, step)
    writer.add_scalar("charts/SPS", len(folder.name), 3)
    writer.close()
    return folder


def test_the_scalars_of_event_files(tmp_path):
    runs = [write_events(tmp_path / x, y) for x, y in {"a": 3.0, "bb": 3.0, "ccc": 4.0}.items()]
    result = compare(*runs)
    assert [one.outcome for one in result.verdicts] == ["agree", "differ"]
    assert result.verdicts[1].difference["at"] == "step 5" and result.left_out == ["charts/SPS"]
    (file,) = runs[1].iterdir()
    file.write_bytes(file.read_bytes()[:-3])
    with pytest.raises(UsageError, match="cut off"):
        compare(*runs)


def test_the_event_files_of_pytorch(tmp_path):
    writer = framework("torch.utils.tensorboard").SummaryWriter(tmp_path / "torch")
    for step, value in (0, 1.0), (5, 2.0), (5, 3.0):
        writer.add_scalar("charts/episodic_return", value, step)
    writer.add_scalar("charts/SPS", 100, 3)
    writer.add_text("notes", "no number")
    writer.close()
    assert compare(write_events(tmp_path / "plain", 3.0), tmp_path / "torch").outcome == "agree"
