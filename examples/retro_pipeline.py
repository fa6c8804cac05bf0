"""Train PPO briefly through the retro pipeline, and record it playing.

    python examples/retro_pipeline.py               # Airstriker, which comes with stable-retro
    python examples/retro_pipeline.py CartPole-v1   # or any env that can draw itself

It needs the `retro` extra. A few hundred steps show the plumbing; learning takes far more.
"""

import sys

from stable_baselines3 import PPO

from gymport.adapters.retro import make_vec_env, play

game = sys.argv[1] if len(sys.argv) > 1 else "Airstriker-Genesis"

env = make_vec_env(game, num_envs=2, seed=0, max_episode_steps=240, monitor_dir="retro-run")
print(f"{game} has the buttons {env.buttons} and observations of {env.observation_space.shape}.")
model = PPO("CnnPolicy", env, n_steps=32, n_epochs=1, seed=0).learn(total_timesteps=128)
print(f"Returns in training: {env.env_method('get_episode_rewards')}")
env.close()

model.save("retro-run/model.zip")
[[score]] = play(game, ["retro-run/model.zip"], out="retro-run/play.gif", max_steps=120, seed=0)
print(f"It scored {score:g} in retro-run/play.gif.")
