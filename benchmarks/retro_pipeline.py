"""init_env against the stock SB3 wrappers and the bare emulator, on Airstriker.

    python benchmarks/retro_pipeline.py [--steps 5000] [--envs 1]

The three take turns in short rounds, so that a busy machine slows them alike. Every output of the
two pipelines is compared, outside the timed part. CPU time counts the workers too.
"""

import argparse
import os
import time
from types import SimpleNamespace

import numpy as np
import psutil

from gymport.adapters.retro import StochasticFrameSkip, init_env, make_retro
from gymport.adapters.retro.emulator.library import import_retro

GAME = "Airstriker-Genesis"
SKIP = 4
ROUND = 25


def stock_pipeline(game_id: str, envs: int):
    from stable_baselines3.common.atari_wrappers import ClipRewardEnv, WarpFrame
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env import SubprocVecEnv, VecFrameStack

    def make():
        game = Monitor(import_retro().make(game_id, render_mode="rgb_array"))
        return ClipRewardEnv(WarpFrame(StochasticFrameSkip(game, SKIP, -1)))

    return VecFrameStack(SubprocVecEnv([make] * envs), 4)


def cpu_seconds(pids: list[int]) -> float:
    return time.process_time() + sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)


def assert_same(ours: tuple, stock: tuple) -> None:
    np.testing.assert_equal(ours[:3], stock[:3])
    for infos in (ours[3], stock[3]):
        for info in infos:
            info.get("episode", {}).pop("t", None)
    np.testing.assert_equal(list(ours[3]), list(stock[3]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--envs", type=int, default=1)
    options = parser.parse_args()

    bare = make_retro(game=GAME)
    ours = init_env(None, options.envs, None, 1, SimpleNamespace(env=GAME), use_sticky_action=False)
    stock = stock_pipeline(bare.gamename, options.envs)
    np.testing.assert_equal(ours.reset(), stock.reset())
    bare.reset()

    def emulate(actions: np.ndarray) -> None:
        """The first env's frames and nothing else, once for each env."""
        for action, ended in zip(actions, first_env_ends, strict=True):
            bare.em.set_button_mask(bare.action_to_array(action[0])[0], 0)
            for _ in range(SKIP * options.envs):
                bare.em.step()
            if ended:
                bare.reset()

    pids = {"stock": [one.pid for one in stock.venv.processes], "init_env": ours.pids, "bare": []}
    wall, cpu = dict.fromkeys(pids, 0.0), dict.fromkeys(pids, 0.0)

    def timed(name, run, actions):
        started = time.perf_counter(), cpu_seconds(pids[name])
        result = run(actions)
        wall[name] += time.perf_counter() - started[0]
        cpu[name] += cpu_seconds(pids[name]) - started[1]
        return result

    rng = np.random.default_rng(0)
    episodes = 0
    for start in range(0, options.steps, ROUND):
        shape = (min(ROUND, options.steps - start), options.envs, bare.num_buttons)
        actions = rng.integers(0, 2, shape).astype(np.float32)
        expected = timed("stock", lambda batch: [stock.step(one) for one in batch], actions)
        got = timed("init_env", lambda batch: [ours.step(one) for one in batch], actions)
        first_env_ends = [dones[0] for _, _, dones, _ in got]
        timed("bare", emulate, actions)
        for step, stock_step in zip(got, expected, strict=True):
            assert_same(step, stock_step)
            episodes += int(step[2].sum())

    steps = options.steps * options.envs
    print(f"{steps:,} steps and {episodes} episodes, identical. {os.cpu_count()} cores.")
    print(f"{'':10}{'steps/s':>9}{'x stock':>9}{'steps/CPU s':>13}{'x stock':>9}{'worker MB':>11}")
    for name, workers in pids.items():
        memory = f"{psutil.Process(workers[0]).memory_info().rss / 1e6:.0f}" if workers else ""
        print(
            f"{name:10}{steps / wall[name]:9.0f}{wall['stock'] / wall[name]:9.2f}"
            f"{steps / cpu[name]:13.0f}{cpu['stock'] / cpu[name]:9.2f}{memory:>11}"
        )
    print(
        f"init_env runs at {cpu['bare'] / cpu['init_env']:.0%} of the bare emulator, in CPU time."
    )
    for env in (ours, stock, bare):
        env.close()


if __name__ == "__main__":
    main()
