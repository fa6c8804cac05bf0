"""Decides which places in a program a name means, and what goes there."""

import difflib
import functools
import itertools
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gymport.common.errors import UsageError

from ...hook.notebooks.reading import is_notebook, read_notebook
from ...hook.reading.program import Program
from .places import Call, Kind, Place, Places, arguments, keyword_of
from .plan import Plan, fingerprint
from .statements import Words
from .values import as_python, as_variants, is_several

_LONGEST_SHOWN = 60


@dataclass(eq=False)
class Text:
    """A file or a notebook's cell, and the edits for it by their start and end."""

    path: Path
    module: str
    source: bytes
    cell: str = ""
    edits: dict[tuple[int, int], str] = field(default_factory=dict)
    #: The new keyword arguments of each call, by where its brackets start.
    added: dict[int, tuple[Call, dict[str, str]]] = field(default_factory=dict)
    shown: dict[tuple[int, str], str] = field(default_factory=dict)

    @functools.cached_property
    def found(self) -> Places:
        return Places(self.source)

    @property
    def is_rllab(self) -> bool:
        return self.module.startswith(("rllab.", "sandbox.rocky."))

    def at(self, words: Words) -> str:
        return " ".join(
            self.source[words[0].start : words[-1].end].decode(errors="replace").split()
        )

    def show(self, position: int, name: str, new: str, old: str) -> None:
        line = len((self.source[:position] + b".").splitlines())
        where = ", ".join(filter(None, [os.path.relpath(self.path), self.cell, f"line {line}"]))
        old = old if len(old) <= _LONGEST_SHOWN else old[:_LONGEST_SHOWN] + "..."
        was = f"was {old}" if old else "added"
        self.shown[position, name] = f"{where}: {name} = {new} ({was})"


def read_settings(assignments: Iterable[str]) -> dict[str, str]:
    settings = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not (equals and name.strip()) or value.startswith("="):
            raise UsageError(f"--set takes NAME=VALUE, as in n_itr=3, and not {assignment!r}.")
        settings[name.strip()] = value
    return settings


def plan(assignments: Iterable[str], program: Program) -> Plan:
    """The edits that these `NAME=VALUE` make in a program. A name that matches nothing raises."""
    settings = read_settings(assignments)
    # A module that is imported by a computed name is read if a setting names it.
    named = (program.find(name.rpartition(".")[0]) for name in settings if "." in name)
    sources = {source.path: source for source in [*program.sources, *filter(None, named)]}
    texts = [text for path, source in sources.items() for text in _texts(path, source.module)]
    try:
        return plan_for(settings, texts)
    except UsageError as error:
        script = program.sources[0] if program.sources else None
        if script and script.tree is None:
            raise UsageError(f"{error} {program.target} does not parse: {script.parsed}.") from None
        raise


def _texts(path: Path, module: str) -> list[Text]:
    if not is_notebook(path):
        return [Text(path, module, path.read_bytes())]
    cells = read_notebook(path).cells
    return [Text(path, module, cell.code.encode(), f"cell {cell.number}") for cell in cells]


def plan_for(settings: dict[str, str], texts: Sequence[Text]) -> Plan:
    """The first text is of the script."""
    # A name with its owner goes last, and so wins where both match.
    for name in sorted(settings, key=lambda name: "." in name):
        try:
            matched = _set(name, settings[name], texts)
        except UsageError as error:
            raise UsageError(f"--set {name}: {error}") from None
        if not matched:
            raise _no_match(name, texts)
    changed = [text for text in texts if text.shown]
    return Plan(
        settings,
        {fingerprint(text.source): _edits(text) for text in changed},
        {os.path.realpath(text.path): fingerprint(text.path.read_bytes()) for text in changed},
        [line for text in changed for _, line in sorted(text.shown.items())],
    )


def _set(full_name: str, typed: str, texts: Sequence[Text]) -> bool:
    owner, _, name = full_name.rpartition(".")
    places = [
        (text, place)
        for text in texts
        if name.replace("_", "-").encode() in text.source.replace(b"_", b"-")
        for place in text.found.places
        if place.name == name and (place.kind is not Kind.LOOP or is_several(typed))
    ]
    if owner:
        places = [pair for pair in places if _is_owned(owner, *pair)]
        if _give_to_calls(owner, name, typed, texts, is_set=bool(places)):
            return True
        chosen = _written(places) or places
    else:
        chosen = _nearest(places, texts[0].path)
    for text, place in chosen:
        _replace(text, name, place.value, typed, place.kind is Kind.VARIANT)
    return bool(chosen)


Found = list[tuple[Text, Place]]


def _written(places: Found) -> Found:
    return [(text, place) for text, place in places if not place.is_derived]


def _nearest(places: Found, script: Path) -> Found:
    """Where the value is written: in the script, or else in the project's modules."""
    own = [(text, place) for text, place in places if text.path == script]
    # rllab's own files use a name such as `batch_size` for many things.
    others = [(text, place) for text, place in places if text.path != script and not text.is_rllab]
    chosen = _written(own) or _written(others)
    if all(place.kind is Kind.DEFAULT for _, place in chosen):
        # A default gives way to a value that is looked up, as in `lr=config["lr"]`.
        chosen += [
            (text, place)
            for text, place in own + others
            if place.is_derived and text.at(place.value) not in (place.name, f"self.{place.name}")
            if text.path == script or place.kind is Kind.ARGUMENT
        ]
    return chosen or own


def _ends_with(dotted: str, owner: str) -> bool:
    return f".{dotted}".endswith(f".{owner}")


def _is_owned(owner: str, text: Text, place: Place) -> bool:
    return any(_ends_with(one, owner) for one in (*place.owners, text.module, text.path.stem))


def _give_to_calls(owner: str, name: str, typed: str, texts: Sequence[Text], is_set: bool) -> bool:
    """Give each call of `owner` the argument, if it takes one of that name."""
    callee = owner.rpartition(".")[2]
    near = [text for text in texts if callee.encode() in text.source]
    calls = [(x, call) for x in near for call in x.found.calls if _ends_with(call.callee, owner)]
    known = [x.found.parameters.get(callee) for x in near]
    parameters = next((one for one in known if one is not None), None)
    is_given = any(name in map(keyword_of, arguments(call.brackets)) for _, call in calls)
    if name not in (parameters or ()) and not is_given:
        takes_any = parameters is None or any(one.startswith("**") for one in parameters)
        if is_set or not takes_any or not name.isidentifier() or _drops(callee, name, texts):
            return False
    positional = list(itertools.takewhile(str.isidentifier, parameters or ()))
    for text, call in calls:
        given = arguments(call.brackets)
        unnamed = itertools.takewhile(lambda x: not keyword_of(x) and "*" not in x[0].text, given)
        values = dict(zip(positional, unnamed, strict=False))
        values |= {key: part[2:] for part in given if (key := keyword_of(part))}
        if name in values:
            _replace(text, name, values[name], typed)
        else:
            new = as_python(typed, "", text.found.names)
            text.added.setdefault(call.brackets.start, (call, {}))[1][name] = new
            text.show(call.brackets.start, f"{call.callee}.{name}", new, "")
    return bool(calls)


def _drops(kind: str, name: str, texts: Sequence[Text]) -> bool:
    """Whether this class is rllab's, and would take a keyword that it knows nothing of."""
    start = f"class {kind}".encode()
    homes = [text for text in texts if start in text.source and kind in text.found.bases]
    return bool(homes) and all(
        text.is_rllab
        and not re.search(rf"\b{name}\b".encode(), text.source)
        and all(x == "object" or _drops(x, name, texts) for x in {*text.found.bases[kind]} - {kind})
        for text in homes
    )


def _replace(text: Text, name: str, value: Words, typed: str, is_variant: bool = False) -> None:
    old = text.at(value)
    if is_variant:
        sample = arguments(value[0])[:1] if not is_several(typed) else []
        new = as_variants(as_python(typed, text.at(sample[0]) if sample else "", text.found.names))
    else:
        new = as_python(typed, old, text.found.names)
    text.edits[value[0].start, value[-1].end] = new
    text.show(value[0].start, name, new, old)


def _edits(text: Text) -> list[tuple[int, int, str]]:
    edits = [(start, end, new) for (start, end), new in text.edits.items()]
    for call, keywords in text.added.values():
        edits += _additions(call, ", ".join(f"{name}={new}" for name, new in keywords.items()))
    edits.sort(key=lambda edit: edit[:2])
    if any(first[1] > second[0] for first, second in itertools.pairwise(edits)):
        raise UsageError(
            f"One --set changes a part of what another replaces, in {text.path}. Leave one out."
        )
    return edits


def _additions(call: Call, keywords: str) -> Iterator[tuple[int, int, str]]:
    last = (arguments(call.brackets) or [[]])[-1]
    if not last:
        yield call.brackets.start + 1, call.brackets.start + 1, keywords
    elif last[0].text == "**":  # That dict may have the same keys.
        yield last[1].start, last[1].start, "dict("
        yield last[-1].end, last[-1].end, f", {keywords})"
    else:
        yield last[-1].end, last[-1].end, f", {keywords}"


def _no_match(name: str, texts: Sequence[Text]) -> UsageError:
    known: dict[str, None] = {}
    for text in texts:
        if text.is_rllab:
            continue
        for place in text.found.places:
            owners = (
                owner.rpartition(".")[2] for owner in place.owners if owner not in ("", "self")
            )
            known |= dict.fromkeys([place.name, *(f"{owner}.{place.name}" for owner in owners)])
    by_case = {one.lower(): one for one in known if ("." in one) <= ("." in name)}
    nearest = [by_case[one] for one in difflib.get_close_matches(name.lower(), by_case, 3, 0.5)]
    hint = f"The nearest names are {', '.join(nearest)}. " if nearest else ""
    return UsageError(
        f"--set {name} matches nothing in the program. {hint}To add an argument that is not "
        f"written there, name its call, as in TRPO.{name.rpartition('.')[2]}."
    )
