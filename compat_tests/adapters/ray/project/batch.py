"""A batch that resumes one run and starts another, and then a run that waits for Ctrl-C."""

import os
import sys

from rllab.misc.instrument import run_experiment_lite

import tasks

address, begun = sys.argv[1:]
batch = [
    {"log_dir": "batch/resumed", "resume_from": "batch/resumed/itr_0.pkl"},
    {"log_dir": "batch/wide", "stub_method_call": tasks.train, "n_parallel": 2},
]
run_experiment_lite(batch_tasks=batch, mode="ray", address=address, seed=1)
assert os.path.isfile("batch/wide/itr_2.pkl")
run_experiment_lite(tasks.linger, variant={"begun": begun}, log_dir="batch/stopped", mode="ray")
