"""The stand-in gym as a provider."""

from pathlib import Path

from ...legacy import settings
from ...legacy.provider import Provider


class StandInGym(Provider):
    roots = ("gym",)
    modules = Path(__file__).with_name("modules")
    refusals = {
        "gym": "The stand-in gym covers what most old envs use. For the rest, install the real "
        "gym.",
        "gym.envs.mujoco": "gym.make serves the MuJoCo ids. For an env of your own, derive it "
        "from gymnasium.envs.mujoco.MujocoEnv.",
        "gym.vector": "Use gym.vector.SyncVectorEnv, or Gymnasium's vector envs over "
        "gymport.adapters.to_gymnasium(env).",
        **dict.fromkeys(
            ("gym.upload", "gym.scoreboard"), "The scoreboard has closed: remove this line."
        ),
    }

    def serves(self, root: str) -> bool:
        return settings.current.stand_in_gym or super().serves(root)


PROVIDER = StandInGym()
