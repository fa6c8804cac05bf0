"""A rule-based operator for CloudArena, which sees only the observation and the action mask."""

from collections.abc import Callable
from typing import NamedTuple

import gymnasium
import numpy as np

from gymport.common.errors import UsageError
from gymport.common.policy import Policy
from gymport.envs.cloud import actions, observation, original_observation
from gymport.envs.cloud.phases import COST_GOAL, LAST_PHASE, SECURITY_GOAL, SECURITY_PHASE
from gymport.envs.cloud.scenarios import UNSEEN_RISK
from gymport.envs.cloud.state import CRITICAL, LOW, SLOTS

__all__ = ["POLICIES", "RuleBasedOperator"]

# Gains are in risk removed times criticality. The others are rough equivalents.
STOP_GAIN = 0.12
ARCHIVE_GAIN = 0.08
RESIZE_GAIN = 0.06
REPAIR_GAIN = 0.2
ANALYSIS_SHARE = 0.25
_RISK_REMOVED = np.array(actions.RISK_REMOVED)[:, None]


class _View(NamedTuple):
    """What either version's observation tells, by slot."""

    criticality: np.ndarray
    risk: np.ndarray
    exposure: np.ndarray
    fogged: np.ndarray
    broken: np.ndarray
    oversized: np.ndarray
    deletable: np.ndarray
    over_budget: bool
    phase: int


def _view_v1(seen: np.ndarray, allowed: np.ndarray) -> _View:
    rows = seen[: observation.ACCOUNT_START].reshape(SLOTS, -1)
    column = dict(zip(observation.RESOURCE_FEATURES, rows.T, strict=True))
    totals = seen[observation.ACCOUNT_START :]
    account = dict(zip(observation.ACCOUNT_FEATURES, totals, strict=True))
    return _View(
        column["criticality"],
        column["seen_risk"],
        column["exposure"],
        column["fogged"] > 0,
        column["broken"] > 0,
        column["cost"] - column["usage"] > 0.2,
        column["criticality"] < CRITICAL,
        account["cost_ratio"] >= account["cost_goal"],
        round(account["phase"] * LAST_PHASE),
    )


def _view_v0(seen: np.ndarray, allowed: np.ndarray) -> _View:
    names, shown = original_observation.RESOURCE_FEATURES, original_observation.SHOWN_SLOTS
    rows = np.zeros((SLOTS, len(names)))
    rows[:shown] = seen[: shown * len(names)].reshape(shown, -1)
    column = dict(zip(names, rows.T, strict=True))
    hidden = (column["allocated"] == original_observation.HIDDEN_ALLOCATION) & (column["risk"] == 0)
    risk = np.where(hidden, UNSEEN_RISK, column["risk"])
    fogged = hidden | (column["staleness"] == 1)
    # The slots that v0 leaves out are of low criticality, so only fog forbids both of these.
    fogged[shown:] = ~(allowed[actions.STOP] | allowed[actions.RESTART])[shown:]
    risk[shown:] = UNSEEN_RISK
    phase = round(seen[original_observation.PHASE_INDEX] * LAST_PHASE)
    return _View(
        np.maximum(column["criticality"], LOW),
        risk,
        column["exposure"],
        fogged,
        np.zeros(SLOTS, bool),  # v0 offers no repair worth making.
        column["allocated"] > 0.65,
        # v0 vetoes deleting a stopped resource, although its mask allows it.
        (column["criticality"] < CRITICAL) & ~allowed[actions.RESTART],
        seen[original_observation.COST_RATIO_INDEX] >= COST_GOAL[phase],
        phase,
    )


class RuleBasedOperator:
    """Takes the allowed action that gains most at once, and analyzes when looking promises more."""

    def __init__(self, env: gymnasium.Env) -> None:
        views: dict[object, Callable[[np.ndarray, np.ndarray], _View]] = {
            (observation.OBSERVATION_SIZE,): _view_v1,
            (original_observation.OBSERVATION_SIZE,): _view_v0,
        }
        if env.observation_space.shape not in views:
            raise UsageError("The rule-based policy needs CloudArena's own observations.")
        self._view = views[env.observation_space.shape]

    def __call__(self, observation: np.ndarray, action_mask: np.ndarray) -> int:
        allowed = np.asarray(action_mask, bool).reshape(actions.KINDS, SLOTS)
        view = self._view(observation, allowed)
        gains = np.zeros(allowed.shape)
        if view.phase >= SECURITY_PHASE:
            gains += np.minimum(_RISK_REMOVED, view.risk) * view.criticality
        # Restricting ends the exposure, so first optimize for as long as it stays allowed.
        optimize_first = view.exposure > 0.30
        gains[actions.OPTIMIZE_NETWORK] += gains[actions.RESTRICT] * optimize_first
        gains[actions.RESTART] = REPAIR_GAIN * view.broken * view.criticality
        if view.over_budget:
            gains[actions.STOP] = STOP_GAIN
            gains[actions.ARCHIVE] = ARCHIVE_GAIN * allowed[actions.RESIZE_DOWN]
            gains[actions.RESIZE_DOWN] = RESIZE_GAIN * view.oversized
        removal = view.risk * view.criticality + view.over_budget * STOP_GAIN
        # The critical resource stays. If its risk cannot be mended, clean ones must average it out.
        lasting_risk = view.risk - (_RISK_REMOVED * allowed).sum(axis=0)
        risk_goal = 1.0 - SECURITY_GOAL[view.phase]
        worth_keeping = (lasting_risk[0] > risk_goal) & (lasting_risk < risk_goal)
        gains[actions.DELETE] = removal * view.deletable * ~worth_keeping
        # Verifying only prepares a deletion, so the two steps share its gain.
        unverified = ~view.fogged & ~allowed[actions.DELETE]
        gains[actions.VERIFY] = gains[actions.DELETE] * unverified / 2
        promise = removal + view.broken * view.criticality
        gains[actions.ANALYZE] = ANALYSIS_SHARE * view.fogged * promise
        # With nothing to gain, the first of the equal entries is action 0: wait.
        return int(np.argmax(gains * allowed))


POLICIES: dict[str, Callable[[gymnasium.Env], Policy]] = {"rule-based": RuleBasedOperator}
