"""Does a defender that beats the random attacker stand up to one that knows its rule?"""

from gymport.agents.duel import duel
from gymport.agents.lookup import find_policy
from gymport.agents.solver import exploitability, solve

CONFIG = {"values": [-4, -3, -5], "probs": [0.2, 0.5, 0.7], "steps_before_truncation": 20}


def patient(observation):
    """Admits a vehicle once it has withstood an attack."""
    members, _, probs = observation.reshape(3, -1)
    proven = (members == 0) & (probs == 0)
    return 1 + proven.argmax() if proven.any() else 0


solution = solve("Platoon-v3", CONFIG)
print(f"value of the game: {solution.value:.4f}")

defenders = {
    "patient": patient,
    "admit-worthwhile": find_policy("admit-worthwhile", solution.settings),
    "equilibrium": solution.policy("defender"),
}
results = {name: exploitability(solution, one, "defender") for name, one in defenders.items()}
for name, result in results.items():
    print(f"exploitability of {name}: {result.amount:.4f}")

attackers = {
    "uniform": "uniform",
    "reply to patient": results["patient"].best_response,
    "equilibrium": solution.policy("attacker"),
}
table = duel("Platoon-v3", defenders, attackers, episodes=100, env_config=CONFIG, progress=True)
print(table)
table.save("platoon_study.png")
