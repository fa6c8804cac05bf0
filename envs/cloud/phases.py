"""What each curriculum phase asks for. Every table has one entry for each phase."""

RESOURCE_COUNT = (4, 5, 6, 7, 8, 10)
COST_GOAL = (0.55, 0.60, 0.60, 0.65, 0.65, 0.70)
SECURITY_GOAL = (0.0, 0.60, 0.70, 0.70, 0.75, 0.80)
OPENING_CHAOS_PROBABILITY = (0.0, 0.0, 0.0, 0.20, 0.30, 0.35)

# The first phase that has each hazard.
SECURITY_PHASE = 1
FOG_PHASE = 1
INCIDENT_PHASE = 2
CHAOS_PHASE = 3
BOSS_PHASE = 3
LAST_PHASE = 5
