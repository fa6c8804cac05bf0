"""How stable-retro, which counts as gym-retro 0.9, differs from gym-retro."""

from ...hook.changes import Change

#: `scenarios/` has the old rules. They come from gym-retro's files, since the ROMs are commercial.
OLD_RULES = Change(
    "gym-retro",
    "0.9",
    "Super Mario Bros. 3, Mortal Kombat II and Teenage Mutant Ninja Turtles II have other rewards.",
    measured=False,
    met_by=("SuperMarioBros3-*", "MortalKombatII-*", "TeenageMutantNinjaTurtlesIITheArcadeGame-*"),
)
CHANGES = (
    OLD_RULES,
    Change(
        "gym-retro",
        "0.9",
        "Kid Chameleon has 2 of its 103 saved states.",
        measured=False,
        has_remedy=False,
        met_by=("KidChameleon-*",),
    ),
)
