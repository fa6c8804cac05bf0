"""Checksums of Atari frames. `atari.json` has what it printed with real releases of gym, on
atari-py 0.2.6 and OpenCV 4.1, and from gym 0.21 on ale-py 0.7.4, or 0.7.5 from gym 0.24.
"""

import json
import zlib

import numpy as np


def play(env, steps):
    env.seed(3)
    actions, results = np.random.RandomState(0), []
    for _ in range(2):
        checksum, total = zlib.crc32(np.array(env.reset()).tobytes()), 0
        for _ in range(steps):
            frame, reward, done, _ = env.step(int(actions.randint(env.action_space.n)))
            checksum, total = zlib.crc32(np.array(frame).tobytes(), checksum), total + reward
            if done:
                break
        results.append([checksum, float(total)])
    return results


def preprocessed(gym):
    env = gym.make("BreakoutNoFrameskip-v4")
    return play(gym.wrappers.AtariPreprocessing(env, terminal_on_life_loss=True), 40)


PROBES = {
    "sticky actions": lambda gym: play(gym.make("Pong-v0"), 40),
    "a seeded timer": lambda gym: play(gym.make("BoxingDeterministic-v4"), 20),
    "preprocessed": preprocessed,
}

if __name__ == "__main__":
    import gym

    print(json.dumps({name: probe(gym) for name, probe in PROBES.items()}))
