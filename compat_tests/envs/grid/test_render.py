import itertools

import gymnasium
import numpy as np
from PIL import Image

from .support import DOWN, STAY, rewards, staged


def small_gray(frame):
    return np.array(Image.fromarray(frame).convert("L").resize((84, 84), Image.Resampling.BOX), int)


def test_text_shows_the_board(tmp_path):
    env = staged(tmp_path, [(1, 3, 0), (1, 0, 4), (2, 3, 2)], 2, render_mode="ansi")
    rewards(env, STAY, DOWN)
    status, *board, _ = env.render().splitlines()
    assert status == "step 2/200   load 1/1   delivered 0"
    assert [" ".join(row.split()) for row in board] == [
        ". # . . 14",
        ". # . # .",
        "D # . # .",
        "@ . 15 # .",
        ". . . # .",
    ]


def test_states_stay_apart_in_small_gray_frames(tmp_path):
    # Nothing, a new and an old item, an item underfoot, and each load: all at one step and cell.
    stages = [[], [(9, 0, 4)], [(2, 0, 4)], [(9, 3, 0)]]
    stages += [[(step, 3, 0) for step in range(1, 1 + load)] for load in (1, 2, 3)]
    frames = []
    for number, items in enumerate(stages):
        env = staged(tmp_path / str(number), items, 1, render_mode="rgb_array")
        rewards(env, DOWN, *[STAY] * 8)
        frames.append(small_gray(env.render())[9:76])
    for one, other in itertools.combinations(frames, 2):
        assert abs(one - other).max() > 40


def test_start_and_goal_show_in_small_gray_frames():
    env = gymnasium.make("GridReach-v0", render_mode="rgb_array")
    frames = {}
    for seed in range(12):
        start, _ = env.reset(seed=seed)
        frames[(*start["achieved_goal"], *start["desired_goal"])] = small_gray(env.render())[9:76]
    for one, other in itertools.combinations(frames.values(), 2):
        assert abs(one - other).max() > 40
