"""Saves models of stable-baselines 2.10.2 with random weights, and what `predict` gives for each.

`gymport run save_models.py FOLDER` also made the small files that lie beside this one. DDPG needs
mpi4py.
"""

import os
import sys

import gym
import numpy as np
import stable_baselines
import tensorflow as tf
from gym.spaces import Box, Discrete, MultiBinary, MultiDiscrete
from stable_baselines import A2C, ACER, ACKTR, DQN, PPO2, SAC, TD3
from stable_baselines.common.policies import MlpPolicy
from stable_baselines.common.vec_env import DummyVecEnv, VecNormalize

VECTOR, IMAGE = Box(-3, 3, (3,)), Box(0, 255, (44, 36, 2), np.uint8)
TORQUES = Box(np.float32([-1, 0]), np.float32([2, 1]))
DRAWING = "a2c.zip", "plan.pkl", "buttons.zip", "choices.zip", "sac.zip"
random = np.random.RandomState(0)


class Spaces(gym.Env):
    def __init__(self, observation_space, action_space):
        self.observation_space, self.action_space = observation_space, action_space


class Own(MlpPolicy):
    pass


def record(name, kind, policy, env, scale=lambda x: x, settings=None, **options):
    model = kind(policy, env, policy_kwargs=options, n_cpu_tf_sess=1, seed=0, **settings or {})
    weights = model.get_parameters()
    for key, x in weights.items():
        is_matrix = x.ndim > 1 and len(x) > 1
        spread = 1.5 / np.sqrt(np.prod(x.shape[:-1])) if is_matrix else 0.1
        weights[key] = random.normal("gamma" in key, spread, x.shape)
        if "_rms" in key:
            weights[key] = random.uniform(1, 2, x.shape) * (5 if "sumsq" in key else 1)
    model.load_parameters(weights)
    model.save(name, cloudpickle=name.endswith(".pkl"))
    space = model.observation_space
    space.seed(0)
    seen = np.array([space.sample() for _ in range(30)])
    if len(space.shape) == 1:
        seen = np.clip(seen, -3, 3)
    actions = model.predict(scale(seen), deterministic=True)[0]
    repeated = np.repeat(scale(seen[:1]), 2000 if name in DRAWING else 1, 0)
    drawn = model.predict(repeated, deterministic=False)[0]
    np.savez_compressed(name + ".npz", seen=seen, actions=actions, drawn=drawn)


os.chdir(sys.argv[1])
record("a2c.zip", A2C, "MlpPolicy", "CartPole-v1")
record("acer.zip", ACER, "MlpPolicy", Spaces(Discrete(9), Discrete(4)), layers=[8])
record("buttons.zip", PPO2, "MlpPolicy", Spaces(MultiDiscrete([3, 2]), MultiBinary(3)))
record("choices.zip", PPO2, "MlpPolicy", Spaces(VECTOR, MultiDiscrete([3, 2])), net_arch=[])
record("image.zip", PPO2, "CnnPolicy", Spaces(IMAGE, TORQUES))
plan = [8, {"pi": [8], "vf": [8, 4]}]
record("plan.pkl", ACKTR, "MlpPolicy", Spaces(VECTOR, TORQUES), net_arch=plan, act_fun=tf.nn.elu)
record("dqn.pkl", DQN, "LnMlpPolicy", Spaces(VECTOR, Discrete(4)), settings={"param_noise": True})
record("dqn_image.zip", DQN, "CnnPolicy", Spaces(IMAGE, Discrete(30)), layers=[8])
record("sac.zip", SAC, "LnMlpPolicy", Spaces(VECTOR, TORQUES), act_fun=tf.nn.leaky_relu)
record("td3.zip", TD3, "CnnPolicy", Spaces(IMAGE, TORQUES), layers=[8], act_fun=tf.nn.sigmoid)
if hasattr(stable_baselines, "DDPG"):
    scaling = {"normalize_observations": True, "normalize_returns": True}
    scaling["observation_range"] = -1, 1
    env = Spaces(VECTOR, Box(-2, 2, (1,)))
    record("ddpg.zip", stable_baselines.DDPG, "LnMlpPolicy", env, settings=scaling, layers=[4, 4])

env = VecNormalize(DummyVecEnv([lambda: gym.make("Pendulum-v0")]), clip_obs=2.0)
env.obs_rms.update(random.normal(0.5, 0.7, (50, 3)))
os.mkdir("scaled")
env.save("scaled/vecnormalize.pkl")
env.save_running_average("scaled")
schedule = {"learning_rate": lambda left: left / 1000}
record("scaled.pkl", PPO2, "MlpPolicy", env, env.normalize_obs, schedule, net_arch=[4])

PPO2("MlpLstmPolicy", "CartPole-v1", n_steps=1, nminibatches=1).save("lstm")
PPO2(Own, "CartPole-v1").save("own")
PPO2("MlpPolicy", "CartPole-v1", policy_kwargs={"act_fun": lambda x: x * tf.sigmoid(x)}).save(
    "swish"
)
