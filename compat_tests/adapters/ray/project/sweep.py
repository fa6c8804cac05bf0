"""The usual loop of one call per variant. The arguments are the mode and a place to meet."""

import sys
from pathlib import Path

from rllab.misc.instrument import VariantGenerator, run_experiment_lite

import tasks

mode, *place = sys.argv[1:]
variants = VariantGenerator()
variants.add("seed", [1, 2])
for variant in variants.variants():
    # A node gets each file as it is at the call.
    Path("rate.txt").write_text(str(0.02 * variant.seed))
    run_experiment_lite(
        tasks.train,
        variant={"meet": place and place[0]},
        log_dir=f"on-{mode}/{variant.seed}",
        seed=variant.seed,
        env={"TAG": "given"},
        mode=mode,
    )
if mode == "ray":
    run_experiment_lite(tasks.fail, log_dir="on-ray/failed", exp_name="broken", mode=mode)
# Never closed: the failure's exit status must not cost the launcher its buffered output.
unflushed = open(f"{mode}.txt", "w")  # noqa: SIM115
unflushed.write("kept")
