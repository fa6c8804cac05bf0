"""What a program takes from TensorFlow. It imports no TensorFlow."""

from collections.abc import Iterable

from ...hook.name_table import listed_names, name_table
from ...hook.old_module import lineage
from ...hook.reading.clues.tensorflow import VERSION_1_LIBRARIES
from ...hook.reading.program import Program
from ...hook.reading.source import Source


def taken_from_tensorflow(sources: Iterable[Source]) -> set[str]:
    names = {above for source in sources for name in source.names for above in lineage(name)}
    return {name for name in names if name.startswith("tensorflow.")}


def only_spells(program: Program) -> bool:
    """Whether it is an rllab launcher whose TensorFlow names the built-in rllab all has."""
    from ...hook.reading.clues.walk import telling

    others = (name for name in VERSION_1_LIBRARIES if not name.startswith("sandbox"))
    if not program.uses("rllab", "sandbox") or program.uses(*others):
        return False
    modules = name_table("tensorflow")
    spelled = {f"{module}.{name}" for module in modules for name in listed_names(module)}
    taken = taken_from_tensorflow(telling(program.sources)) - modules.keys()
    return all(spelled.intersection(lineage(name)) for name in taken)


def sign_of_version_1(program: Program, sources: Iterable[Source]) -> str | None:
    """What in these files speaks for version 1, unless something stronger speaks against it."""
    from ...hook.reading.clues.tensorflow import TENSORFLOW
    from ...hook.reading.clues.walk import signs_of

    clues = TENSORFLOW.clues(signs_of(sources), program)
    first = next((clue for clue in clues if clue.releases in ("<2", ">=2")), None)
    return first.evidence if first and first.releases == "<2" else None
