"""Port an rllab experiment: run it unedited, then take its env and policy to Gymnasium.

python examples/rllab_porting.py
"""

import csv
import runpy
import sys
from pathlib import Path

from gymport.adapters import check_conformance, legacy_imports, to_gymnasium
from gymport.adapters.rllab import load_policy
from gymport.agents.evaluation import evaluate

OLD_CODE = Path(__file__).with_name("rllab")
RUN = Path("out/vpg_corridor")


def main() -> None:
    # 1. Run the old launcher, as `gymport run examples/rllab/vpg_corridor.py` does.
    legacy_imports()
    sys.path.insert(0, str(OLD_CODE))
    runpy.run_path(str(OLD_CODE / "vpg_corridor.py"))
    with (RUN / "progress.csv").open(newline="") as progress:
        curve = [float(row["AverageReturn"]) for row in csv.DictReader(progress)]
    print(f"The return went from {curve[0]:.1f} to {curve[-1]:.1f} in {len(curve)} iterations.")

    # 2. Get evidence that the old env plays the same through every adapter.
    from corridor_env import CorridorEnv

    print(check_conformance(CorridorEnv))

    # 3. Play the snapshot's policy in that env, now with Gymnasium's API.
    policy = load_policy(RUN / "params.pkl")
    env = to_gymnasium(CorridorEnv(), max_episode_steps=40)
    played = evaluate(env, lambda cell: policy.get_action(cell)[0], episodes=100).summary()
    print(f"Under Gymnasium the policy's mean return is {played['mean_return']:.1f}.")


if __name__ == "__main__":
    main()
