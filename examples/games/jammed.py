"""A changed platoon game, in which each attack jams the detector for some steps."""

import gymnasium

import gymport.envs  # noqa: F401


class Jammed(gymnasium.Wrapper):
    def __init__(self, jam_steps=2, **settings):
        super().__init__(gymnasium.make("PlatoonDefense-v2", **settings))
        self.jam_steps = jam_steps

    def reset(self, **arguments):
        self.clear_at = self.lost_looks = 0
        return self.env.reset(**arguments)

    def step(self, action):
        platoon = self.unwrapped
        if action > platoon.num_vehicles and platoon.steps_done < self.clear_at:
            action, self.lost_looks = 0, self.lost_looks + 1
        *outcome, info = self.env.step(action)
        if platoon.last_target >= 0:
            self.clear_at = platoon.steps_done + self.jam_steps
        return *outcome, info | {"measures": {"lost_looks": self.lost_looks}}
