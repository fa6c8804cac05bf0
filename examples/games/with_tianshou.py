"""Tianshou's PPO learns to defend. It takes a seat, where each move gets its own reward."""

import torch
from tianshou.algorithm import PPO
from tianshou.algorithm.modelfree.reinforce import DiscreteActorPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OnPolicyTrainerParams
from tianshou.utils.net.common import Net
from tianshou.utils.net.discrete import DiscreteActor, DiscreteCritic

from gymport.adapters.pettingzoo import seat
from gymport.agents.duel import duel

GAME, SETTINGS = (
    "PlatoonDefense-v2",
    {"num_vehicles": 2, "severity_cost": 0.1, "steps_before_truncation": 16},
)
torch.manual_seed(0)


def make_seat():
    return seat(GAME, "defender", opponent="uniform", env_config=SETTINGS)


def body():
    return Net(state_shape=env.observation_space.shape, hidden_sizes=[64])


env, envs = make_seat(), DummyVectorEnv([make_seat] * 16)
envs.seed(0)
actor = DiscreteActor(preprocess_net=body(), action_shape=env.action_space.n, softmax_output=False)
ppo = PPO(
    policy=DiscreteActorPolicy(actor=actor, action_space=env.action_space),
    critic=DiscreteCritic(preprocess_net=body()),
    optim=AdamOptimizerFactory(lr=0.005),
    gamma=0.8,
    gae_lambda=0.6,
)
ppo.run_training(
    OnPolicyTrainerParams(
        training_collector=Collector(ppo, envs, VectorReplayBuffer(1024, 16)),
        max_epochs=1,
        epoch_num_steps=10_000,
        collection_step_num_env_steps=1024,
        update_step_num_repetitions=4,
        batch_size=256,
        verbose=False,
        show_progress=False,
    )
)


def learned(observation):
    return int(actor(observation[None])[0].argmax())


defenders = {"learned": learned, "random": "random", "noop": "noop", "patrol": "patrol"}
table = duel(GAME, defenders, "uniform", episodes=90, env_config=SETTINGS)
print(table)
