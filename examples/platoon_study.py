"""What is monitoring worth as attacks become rarer? From a sweep to a table and a figure."""

from gymport.agents.sweep import sweep

ATTACK_INTERVALS = [2, 4, 8, 16]

result = sweep(
    "PlatoonDefense-v2",
    {"attack_interval": ATTACK_INTERVALS},
    defenders=["patrol", "admit-worthwhile"],
    attackers=["uniform", "soft-greedy"],
    episodes=100,
    progress=True,
)
print(result, result.as_text("breach_rate"), sep="\n\n", end="\n\n")

# admit-worthwhile never monitors. Both play the same seeds, so compare them seed by seed.
for interval, table in zip(ATTACK_INTERVALS, result.duels, strict=True):
    lead, margin = table.difference(("patrol", "soft-greedy"), ("admit-worthwhile", "soft-greedy"))
    print(f"With an attack every {interval} steps, monitoring is worth {lead:.1f} ± {margin:.1f}")

for suffix in "csv", "tex", "pdf", "png":
    result.save(f"platoon_study.{suffix}")
