import json
import os
import subprocess
import time

import pytest

from compat_tests.agents.training.conftest import progress_of
from compat_tests.support import GYMPORT, framework, run_gymport, wait_for_file
from gymport.agents.training import resume, train

framework("torch")


def test_a_killed_run_resumes_from_its_last_checkpoint(tmp_path):
    arguments = [
        "CartPole-v1",
        "--out",
        tmp_path,
        "--set",
        "validate_every=1",
        "--steps",
        "9999999",
    ]
    with subprocess.Popen([GYMPORT, "train", *arguments], stderr=subprocess.DEVNULL) as process:
        wait_for_file(tmp_path / "progress.csv", process)
        time.sleep(0.3)
        process.kill()
    rows = progress_of(tmp_path)
    steps = int(rows[-1]["steps"]) + 2048
    after = progress_of(resume(tmp_path, steps=steps).folder)
    assert after[: len(rows)] == rows
    assert [int(row["steps"]) for row in after] == list(range(1024, steps + 1, 1024))


def test_the_defaults_learn_cartpole(tmp_path):
    result = train("CartPole-v1", tmp_path, steps=20_000, config={"validate_every": 10_000})
    assert result.best["validation_return"] > 200


def test_tensorboard_and_offline_wandb_get_every_row(tmp_path):
    framework("wandb")
    events = framework("tensorboard.backend.event_processing.event_accumulator")
    offline = {"WANDB_MODE": "offline", "WANDB_ERROR_REPORTING": "false"}
    offline |= {f"WANDB_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "CACHE", "DATA")}
    run = tmp_path / "run"
    arguments = "--steps", 2048, "--out", run, "--tensorboard", "--wandb", "poles", "--json"
    done = run_gymport("train", "CartPole-v1", *arguments, env=os.environ | offline)
    assert done.returncode == 0, done.stderr

    scalars = events.EventAccumulator(str(run / "tensorboard")).Reload().Scalars("train_return")
    returns = [row["train_return"] for row in progress_of(run)]
    assert [one.step for one in scalars] == [1024, 2048]
    assert [one.value for one in scalars] == pytest.approx(list(map(float, returns)))
    (record,) = run.glob("wandb/offline-run-*/*.wandb")
    assert all(figure.encode() in record.read_bytes() for figure in [*returns, "poles"])
    assert json.loads(done.stdout)["steps"] == 2048
