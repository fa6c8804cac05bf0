"""An env in the style of gym 0.9, with a generator of its own and large frames."""
import gym
import numpy as np

class Camera(gym.Env):
    def __init__(self):
        self._seed()
        self.maze = self.np_random.rand()
    def _seed(self, seed=None):
        self.np_random, _ = gym.utils.seeding.np_random(seed)
    def _render(self, mode="human", close=False):
        assert close, "there is no screen"
    def _reset(self):
        return self._step(0)[0]
    def _step(self, action):
        frame = self.np_random.randint(255, size=(40, 40, 3)).astype(np.uint8)
        return {"frame": frame, "name": "hall"}, self.maze, False, {}

gym.envs.register("Camera-v0", entry_point="__main__:Camera")
env = gym.make("Camera-v0")
env.reset()
for step in xrange(1000):
    env.render("human")
    print env.step(step / 2)[1]
