"""Tabular Q-learning on CartPole, as it was written for gym 0.10. It sets no seed."""

import gym
import numpy as np

EPISODES = 100


def cell(observation):
    return tuple(np.clip((observation[2:] * [12, 2] + 3).astype(int), 0, 5))


env = gym.make("CartPole-v0")
values = np.zeros((6, 6, 2))
for episode in range(EPISODES):
    state, done, total = cell(env.reset()), False, 0
    while not done:
        explores = np.random.rand() < 0.2
        action = env.action_space.sample() if explores else np.argmax(values[state])
        observation, reward, done, _ = env.step(action)
        target = reward + 0.95 * values[cell(observation)].max() * (not done)
        values[state][action] += 0.1 * (target - values[state][action])
        state, total = cell(observation), total + reward
    print("episode", episode, "return", total)
