import gymnasium

from compat_tests.support import framework

framework("stable_baselines3")

from stable_baselines3.common.env_util import make_vec_env  # noqa: E402
from stable_baselines3.common.vec_env import SubprocVecEnv  # noqa: E402


def test_the_phase_and_the_boss_reach_sb3_worker_processes():
    envs = make_vec_env(
        lambda: gymnasium.make("gymport.envs:CloudArena-v1"),
        n_envs=2,
        vec_env_cls=SubprocVecEnv,
        vec_env_kwargs={"start_method": "fork"},
    )
    try:
        envs.env_method("set_phase", 4)
        envs.env_method("set_scenario", 2, indices=1)
        envs.reset()
        infos = envs.step([0, 0])[3]
    finally:
        envs.close()
    assert [(info["phase"], info["scenario"]) for info in infos] == [(4, 0), (4, 2)]
