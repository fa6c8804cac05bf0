"""Policy-space response oracles: each side's population grows by responses to the other's mix."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gymport.adapters.hook.loans import holds_loans
from gymport.common.arguments import whole_number
from gymport.common.errors import UsageError

from ..duel import MAX_EPISODES
from ..duels import result_files
from ..games.opening import OwnGame, open_game
from ..run_folder.plan import restored_settings
from ..statistics import Estimate
from .folders import PLAN, Folder, damaged, read_json, study_folder, subjects
from .populations import DEFAULT_ROUNDS, MAX_ROUNDS, Populations, Weights, checked_method
from .settings import all_settings, given_settings
from .training import MAX_SEED

DEFAULT_STEPS, OWN_GAME_STEPS = 500_000, 100_000
DEFAULT_METHOD: dict[str, Any] = {"explore": 0.5, "alternate": True}
# Each response goes on from the last, and has to keep trying moves against each new mixture.
STEADY_ENTROPY = {"entropy_coef_decay": 1.0}
_NOT_ZERO_SUM = (
    "The rewards do not sum to zero. So these mixtures are a Nash equilibrium of the table, in "
    "which each side seeks its own return: the one with the highest sum of the two. Neither side "
    "is sure of its figure against other opponents."
)


@dataclass(frozen=True)
class PsroResult:
    """`weights` has each seat's final mixture, and `value` the defender's return between the two.

    `gaps` has, for each round, what its two responses gained over the mixtures before it.
    `attacker_value` is None where the rewards sum to zero.
    """

    folder: Path
    weights: Weights
    value: float
    gaps: list[Estimate]
    attacker_value: float | None = None

    def summary(self) -> dict[str, Any]:
        """What `gymport psro --json` prints."""
        gaps = [gap.as_record() for gap in self.gaps]
        values = {"value": self.value, "attacker_value": self.attacker_value}
        solved = "minimax" if self.attacker_value is None else "nash"
        return {
            "folder": str(self.folder),
            "solved": solved,
            **values,
            **self.weights,
            "gaps": gaps,
        }

    def __str__(self) -> str:
        rounds = [[str(n), label] for n, label in enumerate(result_files.labels(self.gaps), 1)]
        members = [
            [role, name, f"{weight:.3f}"]
            for role, weights in self.weights.items()
            for name, weight in weights.items()
        ]
        gaps = result_files.as_text("Gap by round, with 95% intervals", [["round", "gap"], *rounds])
        title = f"Mixtures in {self.folder}, between which the defender gets {self.value:.4g}"
        note = []
        if self.attacker_value is not None:
            title, note = f"{title} and the attacker {self.attacker_value:.4g}", [_NOT_ZERO_SUM]
        mixtures = result_files.as_text(title, [["seat", "policy", "weight"], *members], 2)
        return "\n\n".join([gaps, mixtures, *note])


@holds_loans
def psro(
    id: Any,
    out: Folder | None = None,
    *,
    rounds: int | None = None,
    steps: int | None = None,
    episodes: int = 1000,
    explore: float | None = None,
    alternate: bool | None = None,
    seed: int = 0,
    env_config: Mapping[str, Any] | None = None,
    config: Mapping[str, Any] | None = None,
    resume: bool = False,
    progress: bool = False,
) -> PsroResult:
    """Grow both populations for `rounds` rounds, as `gymport psro` does.

    `id` is any game that `duel` takes.
    Each response trains for `steps`, with the PPO settings in `config`. In the share `explore` of
    its episodes it meets any of the other side's responses so far. With `alternate`, the attacker
    responds to a mixture that may already hold the round's defender. With `resume`, a run that is
    already in `out` is continued, provided that it has these settings.
    """
    settings = open_game(id, env_config)
    seed = whole_number("seed", seed, 0, MAX_SEED)
    episodes = whole_number("episodes", episodes, 2, MAX_EPISODES)
    if rounds is not None:
        rounds = whole_number("rounds", rounds, 1, MAX_ROUNDS)
    # A response that draws its moves is harder to predict, and the next one goes on from it.
    usual_steps = OWN_GAME_STEPS if isinstance(settings, OwnGame) else DEFAULT_STEPS
    ppo = {"steps": usual_steps, "sample_actions": True, **(config or {})}
    ppo = given_settings(settings, ppo, steps)
    plan = {"command": "psro", **subjects(id, settings, {}), "seed": seed}
    plan |= {"episodes": episodes, "ppo": ppo}
    method = {"explore": explore, "alternate": alternate}
    asked = {name: given for name, given in method.items() if given is not None}
    method = checked_method(DEFAULT_METHOD | asked)
    plan |= {name: method[name] for name in asked}
    responses = all_settings(settings, STEADY_ENTROPY | ppo)
    defaults = method | {"rounds": rounds or DEFAULT_ROUNDS, "responses": responses}
    with study_folder(out, plan, defaults, resume) as study:
        populations = Populations(study, settings, progress)
        weights, value, theirs = populations.grow(rounds)
        return PsroResult(study.folder, weights, value, populations.gaps, theirs)


def resume_psro(folder: Folder, rounds: int | None = None, progress: bool = False) -> PsroResult:
    """Continue a run with its stored settings, to `rounds` rounds in all."""
    path = Path(folder, PLAN)
    plan = read_json(path) if path.is_file() else {}
    if plan.get("command") != "psro":
        raise UsageError(f"{folder} is not a folder of gymport psro.")
    try:
        stored = {name: plan[name] for name in ("episodes", "seed")}
        stored["env_config"] = restored_settings({**plan["env_config"]})
        id, config = plan["game"], dict(plan["ppo"])
    except (LookupError, TypeError, ValueError) as error:
        raise damaged(path, error) from error
    return psro(id, folder, rounds=rounds, config=config, resume=True, progress=progress, **stored)
