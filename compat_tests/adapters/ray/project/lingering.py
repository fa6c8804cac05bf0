"""A run on this machine's own Ray that waits to be stopped."""

import sys

from rllab.misc.instrument import run_experiment_lite

import tasks

variant = {"begun": sys.argv[1]}
run_experiment_lite(
    tasks.linger, variant=variant, exp_name="lingering", log_dir="ended", mode="ray"
)
