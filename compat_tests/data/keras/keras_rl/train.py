"""A seeded DQN of keras-rl on CartPole, which also runs on the stack of requirements.txt."""
import json
import random

import gym
import numpy as np
from keras.layers import Dense, Flatten
from keras.models import Sequential
from keras.optimizers import Adam
from rl.agents.dqn import DQNAgent
from rl.memory import SequentialMemory
from rl.policy import BoltzmannQPolicy

env = gym.make("CartPole-v0")
env.seed(1)
np.random.seed(1)
random.seed(1)
net = Sequential([Flatten(input_shape=(1, 4)), Dense(16, activation="relu"), Dense(2)])
agent = DQNAgent(
    net, BoltzmannQPolicy(), nb_actions=2, memory=SequentialMemory(5000, window_length=1),
    nb_steps_warmup=50, target_model_update=50,
)
agent.compile(Adam(lr=0.01))
returns = agent.fit(env, nb_steps=1000, verbose=0).history["episode_reward"]
agent.save_weights("dqn.h5f", overwrite=True)
agent.load_weights("dqn.h5f")
print(json.dumps(returns))
