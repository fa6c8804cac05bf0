import importlib.util

import numpy as np
import pytest

from gymport.adapters.gym import make_gymnasium
from gymport.common.errors import MissingDependency


def test_pendulum_v0_moves_by_its_speed_before_that_is_clipped(gym):
    ends = []
    for env_id in "Pendulum-v0", "Pendulum-v1":
        env = gym.make(env_id)
        env.reset()
        env.unwrapped.state = np.array([np.pi / 2, 8.0])
        env.step([2.0])
        ends.append(env.unwrapped.state - [np.pi / 2, 0])
    np.testing.assert_allclose(ends, [[0.05 * (8 + 0.05 * 21), 8], [0.05 * 8, 8]])


def test_taxi_v2_lacks_one_wall(gym):
    old, new = gym.make("Taxi-v2").unwrapped, gym.make("Taxi-v3").unwrapped
    moves = [(s, a) for s in range(500) for a in range(6) if old.P[s][a] != new.P[s][a]]
    assert {(*list(old.decode(s))[:2], a) for s, a in moves} == {(1, 1, 2), (1, 2, 3)}
    assert old.P[old.encode(1, 1, 0, 1)][2] == [(1.0, old.encode(1, 2, 0, 1), -1, False)]


def test_a_classic_id_needs_no_notice(capsys):
    assert make_gymnasium("Pendulum-v0").spec.id == "Pendulum-v0"
    assert capsys.readouterr().err == ""


def test_programs_can_tell_an_ids_family_by_its_entry_point(gym):
    ids = "Pong-v0", "Ant-v1", "Ant-v2", "Pendulum-v0"
    families = [gym.spec(env_id).entry_point.split(":")[0].split(".")[-1] for env_id in ids]
    assert families == ["atari", "mujoco", "mujoco", "classic_control"]


def make_later_model():
    import mujoco_py

    mujoco_py.load_model_from_xml("<mujoco/>")


def make_task():
    from gym.envs.mujoco import AntEnv

    AntEnv()


def make_game():
    from gym.envs.atari import AtariEnv

    AtariEnv()


def make_cartpole():
    from rllab.envs.box2d.cartpole_env import CartpoleEnv

    CartpoleEnv()


@pytest.mark.parametrize(
    "use, package, extra",
    [
        (make_later_model, "mujoco", "mujoco"),
        (make_task, "mujoco", "mujoco"),
        (make_game, "ale_py", "atari"),
        (make_cartpole, "Box2D", "box2d"),
    ],
)
def test_without_its_extra_the_import_passes_and_the_use_names_the_extra(gym, use, package, extra):
    if importlib.util.find_spec(package):
        pytest.skip(f"{package} is installed")
    with pytest.raises(MissingDependency, match=f"--extra {extra}") as raised:
        use()
    line = next(entry for entry in raised.traceback if entry.name == use.__name__)
    assert "import" not in str(line.statement)
