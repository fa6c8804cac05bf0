"""A program for Gymnasium 0.2x gets what the real release gave."""

import json
import pickle
import runpy

import gymnasium
import pytest

from compat_tests.adapters.gym.helpers import close_to, standing_in
from compat_tests.support import DATA, framework
from gymport.common.errors import UsageError

SCRIPT = runpy.run_path(str(DATA / "gym" / "gymnasium_probes.py"))
RECORDED = json.loads((DATA / "gym" / "gymnasium.json").read_text())

pytestmark = pytest.mark.skipif(gymnasium.__version__ < "1", reason="0.2x is left as it is")


@pytest.mark.parametrize("release", RECORDED)
@pytest.mark.parametrize("name", SCRIPT["PROBES"])
def test_each_release_gives_its_own_results(name, release):
    if name.startswith("Lunar"):
        framework("Box2D")
    with standing_in(gymnasium=release):
        if gymnasium.__version__ < "1.1" and ("sync" in name or "vector" in name):
            with pytest.raises(UsageError, match="Install Gymnasium"):
                SCRIPT["PROBES"][name]()
        else:
            assert SCRIPT["plain"](SCRIPT["PROBES"][name]()) == close_to(RECORDED[release][name])


def test_an_old_task_is_a_sound_gymnasium_env_and_leaves_nothing_behind():
    before = set(gymnasium.registry), gymnasium.wrappers.ClipAction
    with standing_in(gymnasium="0.29.1"):
        env = pickle.loads(pickle.dumps(gymnasium.make("Pendulum-v1")))
        framework("gymnasium.utils.env_checker").check_env(env.unwrapped, skip_render_check=True)
    assert "LunarLander-v2" not in set(gymnasium.registry) - before[0]
    assert gymnasium.wrappers.ClipAction is before[1]
    assert not hasattr(gymnasium.make("Pendulum-v1"), "max_speed")
