"""Uses a local Ray for RLlib, a sweep and a duel, and writes what happened to report.json."""

import importlib
import json
import os
from contextlib import suppress
from pathlib import Path

import psutil
import ray
from processes import descendants
from ray.rllib.algorithms.ppo import PPOConfig

from gymport.adapters import legacy_imports
from gymport.adapters.ray import register_envs, start_ray, wait_for_runs
from gymport.adapters.ray.mapping import ray_map
from gymport.agents.duel import duel


def log_length(episode, metrics_logger, **_):
    """RLlib's own episode_len_mean counts a step too many for an episode that spans two batches."""
    steps = episode.env_t if hasattr(episode, "env_t") else episode.t
    metrics_logger.log_value("longest", steps, reduce="max")


def train(config):
    config.callbacks(on_episode_end=log_length)
    config.training(train_batch_size=128, minibatch_size=64, num_epochs=1)
    algorithm = config.build_algo()
    result = [algorithm.train() for _ in range(2)][-1]
    sampled = result["env_runners"]
    algorithm.stop()
    return {
        "iterations": result["training_iteration"],
        "longest": float(sampled["longest"]),
        "trained": sorted(key for key, row in result["learners"].items() if "total_loss" in row),
    }


def sockets():
    ours = []
    for pid in os.getpid(), *descendants():
        with suppress(psutil.NoSuchProcess):
            ours += psutil.Process(pid).net_connections()
    return sorted({end.ip for one in ours for end in (one.laddr, one.raddr) if end})


register_envs()
start_ray(cpus=2)
settings = {"num_vehicles": 3, "steps_before_truncation": 7}
report = {"logs": os.listdir(Path(os.environ["RAY_TMPDIR"], "ray", "session_latest", "logs"))}
single = PPOConfig().environment("Platoon-v6", env_config=settings)
report["worker"] = train(single.env_runners(num_env_runners=1))
report["native"] = train(
    single.env_runners(
        num_env_runners=0, num_envs_per_env_runner=4, gym_env_vectorize_mode="vector_entry_point"
    )
)
report["game"] = train(
    PPOConfig()
    .environment("PlatoonDefense-v0-game", env_config=settings)
    .env_runners(num_env_runners=0)
    .multi_agent(policies={"defender", "attacker"}, policy_mapping_fn=lambda agent, *_, **__: agent)
)

pairs = "Platoon-v6", ["players.py:wait", "random"], ["uniform"], 30
tables = [duel(*pairs, env_config=settings, mode=mode) for mode in ("local", "ray")]
report["duels"] = [table.returns.tolist() for table in tables]

legacy_imports()
tasks, instrument = map(importlib.import_module, ("tasks", "rllab.misc.instrument"))
os.environ["TAG"] = "set after Ray started"
for mode in "ray", "local":
    instrument.run_experiment_lite(
        tasks.train, log_dir=f"on-{mode}", seed=1, n_parallel=2, mode=mode
    )
wait_for_runs()
report["back"] = os.path.isfile("on-ray/progress.csv")
report["sockets"] = sockets()

instrument.run_experiment_lite(tasks.linger, variant={"begun": "begun"}, log_dir="cut", mode="ray")
mapped = ray_map(abs, range(-40, 0))
next(mapped)
ray.shutdown()
try:
    list(mapped)
except ValueError as error:
    report["map cut short"] = str(error)
try:
    wait_for_runs()
except RuntimeError as error:
    report["cut short"] = [str(error), ray.is_initialized()]
Path("report.json").write_text(json.dumps(report))
