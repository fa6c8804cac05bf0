"""Times `gymport solve`, against one linear program for each state.

python benchmarks/game_solver.py [--vehicles 3 4 5 6]
"""

import argparse
import time

import numpy as np
from scipy.optimize import linprog

from gymport.agents.solver import Solution, exploitability, solve

SAMPLED_STATES = 200


def seconds_for_one_program(solution: Solution) -> float:
    """The mean over a sample of the matrix games of the last step."""
    instance = solution.instance
    payoffs = instance.payoffs(np.zeros(instance.size))
    start = time.process_time()
    for game in np.random.default_rng(0).choice(payoffs, SAMPLED_STATES):
        rows, columns = game.shape
        linprog(-np.ones(columns), game - game.min() + 1, np.ones(rows))
    return (time.process_time() - start) / SAMPLED_STATES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vehicles", type=int, nargs="+", default=[3, 4, 5])
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    print("vehicles      states  mixed  CPU seconds  speed-up  exploitability")
    for vehicles in arguments.vehicles:
        start = time.process_time()
        solution = solve(env_config={"num_vehicles": vehicles}, seed=arguments.seed)
        seconds = time.process_time() - start
        gap = sum(
            exploitability(solution, solution.policy(role), role).amount for role in solution.tables
        )
        speed_up = seconds_for_one_program(solution) * solution.states / seconds
        print(
            f"{vehicles:8}  {solution.states:10,}  {solution.mixed_states / solution.states:5.0%}"
            f"  {seconds:11.2f}  {speed_up:7.0f}x  {gap:14.0e}"
        )


if __name__ == "__main__":
    main()
