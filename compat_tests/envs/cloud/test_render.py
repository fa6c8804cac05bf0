import itertools

import numpy as np
from PIL import Image

from gymport.envs.cloud.actions import ANALYZE, PATCH

from .playing import play, started


def test_every_status_tells_in_a_small_gray_picture():
    thumbnails = []
    for flag in None, "stopped", "archived", "broken", "deleted", "fogged":
        env = started(render_mode="rgb_array")
        if flag:
            setattr(env.arena.resources[2], flag, True)
        gray = Image.fromarray(env.render()).convert("L")
        thumbnails.append(np.array(gray.resize((84, 84), Image.BOX), int))
    for one, other in itertools.combinations(thumbnails, 2):
        assert (abs(one - other) > 15).sum() > 20


def test_the_picture_has_one_size_at_every_phase():
    shapes = {started(phase=phase, render_mode="rgb_array").render().shape for phase in (0, 5)}
    assert shapes == {(480, 640, 3)}


def test_the_text_names_the_boss_the_move_and_each_resource():
    env = started(phase=5, scenario=3, render_mode="ansi")
    play(env, ANALYZE, 0)
    play(env, PATCH, 7)
    heading, move, _, _, _, *rows = env.render().splitlines()
    assert heading == "Phase 5, infrastructure failure, step 2 of 150, chaos"
    assert move == "vetoed: patch, slot 7"
    assert rows[0].split()[:3] == ["0", "critical", "broken"]
    assert ["fogged" in row for row in rows] == [False] + [True] * 9
