"""Short seeded trainings. `sb3.json` has their results under real releases of Stable-Baselines3,
on PyTorch 2.13 and NumPy 1.26, with gym 0.21 or Gymnasium 0.29: each result from the release at
which it changed. The Atari frames are from atari-py 0.2.6 under gym 0.19.
"""

import zlib

import numpy as np
import stable_baselines3 as sb3
import torch
from stable_baselines3.common import atari_wrappers, env_util, vec_env

SMALL = {"seed": 0, "device": "cpu"}


def weights(model):
    flat = torch.cat([part.detach().ravel() for part in model.policy.parameters()]).double()
    return [len(flat), float(flat @ torch.cos(torch.arange(len(flat)).double()))]


def short(gym, env_id="Pendulum-v1"):
    return gym.wrappers.TimeLimit(gym.make(env_id), 7)


def ppo(gym, **options):
    steps = {"n_steps": 16, "batch_size": 8, "n_epochs": 1, "learning_rate": 0.01}
    return weights(sb3.PPO("MlpPolicy", short(gym), **steps, **SMALL, **options).learn(32))


def sac(gym):
    class Extractor(sb3.common.torch_layers.BaseFeaturesExtractor):
        def __init__(self, space):
            super().__init__(space, 4)
            self.layer = torch.nn.Linear(3, 4)

        def forward(self, observations):
            return self.layer(observations)

    policy = {"net_arch": [8], "features_extractor_class": Extractor}
    steps = {"learning_starts": 8, "batch_size": 8, "buffer_size": 99, "learning_rate": 0.01}
    return weights(
        sb3.SAC("MlpPolicy", short(gym), policy_kwargs=policy, **steps, **SMALL).learn(16)
    )


def td3(gym):
    options = {"policy_kwargs": {"net_arch": [8]}, "learning_starts": 8, "buffer_size": 99}
    return weights(sb3.TD3("MlpPolicy", short(gym), **options, **SMALL).learn(21))


def normalised(gym):
    env = vec_env.VecNormalize(env_util.make_vec_env(lambda: short(gym), seed=1))
    env.reset()
    observation, reward, *_ = [env.step(np.ones((1, 1))) for _ in range(3)][-1]
    return [float(observation.sum()), float(reward[0])]


def unseeded(gym):
    np.random.seed(0)
    env_util.make_vec_env(lambda: short(gym))
    return [np.random.rand()]


def atari_frames(gym):
    env = atari_wrappers.AtariWrapper(gym.make("BreakoutNoFrameskip-v4"))
    env.seed(1)
    frames = [env.reset()]
    for step in range(60):
        frame, _, done, _ = env.step(step % 4)
        frames.append(env.reset() if done else frame)
    return zlib.crc32(np.array(frames).tobytes())


PROBES = {
    "ppo": ppo,
    "ppo with a list": lambda gym: ppo(gym, policy_kwargs={"net_arch": [8, 8]}),
    "ppo without orthogonal weights": lambda gym: ppo(gym, policy_kwargs={"ortho_init": False}),
    "ppo with noise": lambda gym: ppo(gym, use_sde=True),
    "sac": sac,
    "td3": td3,
    "dqn": lambda gym: [
        sb3.DQN("MlpPolicy", short(gym, "CartPole-v1"), buffer_size=9).learning_starts
    ],
    "normalised": normalised,
    "unseeded": unseeded,
}
