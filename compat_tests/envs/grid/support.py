import gymnasium

import gymport.envs  # noqa: F401
from compat_tests.support import DATA

TRACES = DATA / "grid"
TRACE_EPISODES = TRACES / "grid-data"
HEADER = ",step,vertical_idx,horizontal_idx\n"
STAY, UP, RIGHT, DOWN, LEFT = range(5)


def write_data(folder, variant, episodes):
    """Lay out {number: [(step, row, column), ...]}, with every episode in every split."""
    root = folder / f"variant_{variant}"
    (root / "episode_data").mkdir(parents=True)
    for split in "training", "validation", "test":
        lines = [f"{split}_episodes", *(f"{number:03d}" for number in episodes)]
        (root / f"{split}_episodes.csv").write_text("\n".join(lines))
    for number, items in episodes.items():
        rows = "".join("{},{},{},{}\n".format(index, *item) for index, item in enumerate(items))
        (root / "episode_data" / f"episode_{number:03d}.csv").write_text(HEADER + rows)
    return root


def collect(**settings):
    return gymnasium.make("GridCollect-v0", **settings).unwrapped


def staged(folder, items, variant=0, **settings):
    """An env at the start of an episode with just these items."""
    write_data(folder, variant, {0: items})
    env = collect(variant=variant, data_dir=folder, **settings)
    env.reset(seed=0)
    return env


def rewards(env, *actions):
    return [env.step(action)[1] for action in actions]
