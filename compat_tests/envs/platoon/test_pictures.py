import io

import gymnasium
import numpy as np
import pytest
from PIL import Image

from compat_tests.support import framework
from gymport.common.errors import UsageError
from gymport.envs.platoon import style, timeline
from gymport.envs.platoon.env import PlatoonEnv


def played(id, actions, render_mode="rgb_array", **settings):
    env = PlatoonEnv(id, render_mode=render_mode, **settings)
    env.reset(seed=0)
    for action in actions:
        env.step(action)
    return env


@pytest.mark.parametrize("vehicles", [1, 3, 1000])
def test_the_frame_keeps_its_size(vehicles):
    assert played("Platoon-v6", [1], num_vehicles=vehicles).render().shape == (416, 640, 3)


@pytest.mark.parametrize("id", ["Platoon-v0", "Platoon-v3", "Platoon-v6"])
def test_membership_shows_in_small_gray_frames(id):
    env, frames = played(id, []), []
    for members in [np.zeros(10), *np.eye(10)]:
        env.set_state(members)
        frames.append(np.array(Image.fromarray(env.render()).convert("L").resize((84, 84)), int))
    assert all((np.abs(frame - frames[0]) > 30).sum() > 50 for frame in frames[1:])


def test_the_text_says_what_happened():
    env = played("PlatoonDefense-v0", [], "ansi", num_vehicles=2, num_vulns_max=1, cycle_num=0)
    env.set_state([1, 0], [[3], [2]], [[1], [0]])
    env.step_against(3, 1)
    heading, _, first, second = env.render().splitlines()
    assert heading.endswith("step 1/100   reward -1.000   return -1.000")
    assert first.split() == ["0", "member", "3", "|", "1.00!", "monitored"]
    assert second.split()[1] == "outside"
    assert second.endswith("attacked")


def test_the_timeline_has_a_row_for_each_step_of_this_episode():
    env = played("Platoon-v0", [1, 2, 1])
    column = env.timeline()[timeline.TOP + 2 :: timeline.LINE + 8, timeline.LEFT + 1][:4]
    assert [tuple(pixel) == style.MEMBER for pixel in column] == [False, True, True, False]
    env.reset()
    assert env.timeline().shape == played("Platoon-v0", []).timeline().shape


def test_a_long_timeline_keeps_the_latest_steps(monkeypatch):
    monkeypatch.setattr(timeline, "MAX_ROWS", 3)
    assert played("Platoon-v0", [0] * 9).timeline().shape == (
        played("Platoon-v0", [0] * 2).timeline().shape
    )


def test_a_timeline_needs_a_render_mode_and_a_drawable_size():
    with pytest.raises(UsageError, match="render_mode"):
        played("Platoon-v6", [1], None).timeline()
    with pytest.raises(UsageError, match="at most 60,000"):
        played("Platoon-v6", [], num_vehicles=2000, num_vulns_max=31).timeline()


def test_the_canvas_is_sent_the_timeline(monkeypatch):
    ipycanvas = framework("ipycanvas")
    sent = []
    monkeypatch.setattr(
        type(ipycanvas.Canvas()._canvas_manager), "send", lambda *_, buffers: sent.extend(buffers)
    )
    env = gymnasium.make("Platoon-v4", render_mode="canvas")
    env.reset(seed=0)
    env.step(1)
    canvas, picture = env.render(), env.unwrapped.timeline()
    assert (canvas.height, canvas.width) == picture.shape[:2]
    shown = np.array(Image.open(io.BytesIO(sent[-1])).convert("RGB"))
    np.testing.assert_array_equal(shown, picture)
