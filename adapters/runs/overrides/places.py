"""Finds the places in one file that give a setting its value."""

import enum
import keyword
import re
from dataclasses import dataclass, field

from .statements import Word, Words, flattened, split, statements

_FIXED_NAMES = {"True", "False", "None", "int", "float", "dict", "list", "tuple", "range"}


class Kind(enum.Enum):
    ARGUMENT = enum.auto()  # f(name=1)
    DEFAULT = enum.auto()  # def f(name=1), or settings.get("name", 1)
    CONSTANT = enum.auto()  # name = 1, self.name = 1, {"name": 1}, or an option's default
    VARIANT = enum.auto()  # vg.add("name", [1, 2]), or for name in [1, 2]
    LOOP = enum.auto()  # for name in range(9)


@dataclass(frozen=True)
class Place:
    name: str
    #: The dotted names of the call, dict, object, function or class that it belongs to.
    owners: tuple[str, ...]
    kind: Kind
    value: Words
    #: Whether the value comes from elsewhere, as in `lr=args.lr`, or `n = len(x)` in a function.
    is_derived: bool


@dataclass(frozen=True)
class Call:
    callee: str
    brackets: Word


@dataclass
class _Scope:
    name: str = ""
    kind: str = "module"  # Or "class" or "def".
    indent: float = -1
    is_variant: bool = False
    #: After its first use a name is a variable, and assigning to it is the program's logic.
    used: set[str] = field(default_factory=set)


def arguments(brackets: Word) -> list[list[Word]]:
    return [part for part in split(brackets.inside, ",") if part]


def keyword_of(argument: Words) -> str | None:
    return argument[0].text if len(argument) > 2 and argument[1].text == "=" else None


def _dotted_end(words: Words) -> str:
    """The dotted name with which these words end."""
    parts: list[str] = []
    for number, word in enumerate(reversed(words)):
        is_name = word.text.isidentifier() and not keyword.iskeyword(word.text)
        if not (word.text == "." if number % 2 else is_name):
            break
        parts.insert(0, word.text)
    return "".join(parts).lstrip(".")


def _key_of(word: Word) -> str | None:
    return word.inside[0].string if word.text == "[" and len(word.inside) == 1 else None


class Places:
    """What one file sets, what it calls, and the parameters of what it defines."""

    def __init__(self, source: bytes) -> None:
        self.places: list[Place] = []
        self.calls: list[Call] = []
        #: Of each function, and of each class by its `__init__`. Stars stay, and `self` does not.
        self.parameters: dict[str, list[str]] = {}
        self.bases: dict[str, list[str]] = {}
        self.names: set[str] = set()
        self._has_variants = b"Variant" in source
        self._scopes = [_Scope()]
        before: Words = []
        for indent, words in statements(source):
            while indent <= self._scopes[-1].indent:
                self._scopes.pop()
            if words[0].text in ("def", "class") and len(words) > 1:
                self._define(indent, words, [word.text for word in before[:2]] == ["@", "variant"])
            else:
                self._read(words)
            before = words

    def _add(self, name: str | None, owners: tuple[str, ...], kind: Kind, value: Words) -> None:
        if not (name and value):
            return
        texts = [word.string or word.text for word in flattened(value)]
        is_fixed = all(
            x.text in _FIXED_NAMES or not x.text.isidentifier() for x in flattened(value)
        )
        is_local = kind is Kind.CONSTANT and self._scopes[-1].kind == "def"
        is_passed_on = name in texts and kind not in (Kind.VARIANT, Kind.LOOP)
        self.places.append(
            Place(name, owners, kind, value, not is_fixed and (is_local or is_passed_on))
        )

    def _enclosing(self) -> tuple[str, ...]:
        return tuple(scope.name for scope in self._scopes[1:])

    def _define(self, indent: float, words: Words, is_variant: bool) -> None:
        outer, name = self._scopes[-1], words[1].text
        scope = _Scope(name, words[0].text, indent, is_variant)
        self._scopes.append(scope)
        if scope.kind == "class":
            self.bases[name] = [base[-1].text for word in words[2:] for base in arguments(word)]
        if scope.kind == "class" or len(words) < 3:
            return
        owner = outer.name if name == "__init__" else name
        self.parameters[owner] = []
        for part in arguments(words[2]):
            head, *default = split(part, "=", 1)
            parameter = "".join(word.text for word in split(head, ":")[0])
            scope.used.add(parameter)
            if parameter not in ("self", "cls", "/"):
                self.parameters[owner].append(parameter)
            for value in default:
                self._add(parameter, self._enclosing(), Kind.DEFAULT, value)

    def _read(self, words: Words) -> None:
        first, scope = words[0].text, self._scopes[-1]
        *targets, value = split(words, "=")
        if first == "for" and len(words) > 3 and words[2].text == "in":
            is_list = len(words) == 4 or words[4].text == ","
            kind = Kind.VARIANT if is_list else Kind.LOOP
            self._add(words[1].text, self._enclosing(), kind, words[3:])
        elif first == "return" and scope.is_variant:
            self._add(scope.name, self._enclosing(), Kind.VARIANT, words[1:])
        elif len(targets) == 1:
            names, values = split(split(targets[0], ":")[0], ","), split(value, ",")
            if len(names) in (1, len(values)):
                for pair in zip(names, values if len(names) > 1 else [value], strict=True):
                    self._assign(*pair)
        holder = targets and targets[0] and (_key_of(targets[0][-1]) or _dotted_end(targets[0]))
        self._search(value, holder or "")

    def _holder_of_attributes(self) -> _Scope:
        return next((x for x in reversed(self._scopes) if x.kind == "class"), self._scopes[-1])

    def _assign(self, target: Words, value: Words) -> None:
        if target and (key := _key_of(target[-1])):
            holder = len(target) > 1 and (_key_of(target[-2]) or _dotted_end(target[:-1]))
            self._add(key, (holder or "",), Kind.CONSTANT, value)
        elif dotted := _dotted_end(target):
            holder, dot, name = dotted.rpartition(".")
            scope = self._holder_of_attributes() if dot else self._scopes[-1]
            if dotted not in scope.used:
                self._add(name, (holder, *self._enclosing()), Kind.CONSTANT, value)

    def _search(self, words: Words, holder: str) -> None:
        """Look for calls and dicts in an expression. `holder` is the name that it is given."""
        for number, word in enumerate(words):
            if word.text.isidentifier():
                dotted = _dotted_end(words[: number + 1])
                scope = self._holder_of_attributes() if "." in dotted else self._scopes[-1]
                scope.used.add(dotted)
                self.names.add(dotted)
            if not word.inside and word.text != "(":
                continue
            callee = _dotted_end(words[:number]) if word.text == "(" else ""
            if callee:
                self.calls.append(Call(callee, word))
                self._named_by_string(callee, arguments(word))
            for part in arguments(word):
                if name := keyword_of(part):
                    kind = Kind.CONSTANT if callee == "dict" else Kind.ARGUMENT
                    self._add(name, (callee, holder), kind, part[2:])
                elif word.text == "{" and len(part) > 2 and part[1].text == ":":
                    self._add(name := part[0].string, (holder,), Kind.CONSTANT, part[2:])
                self._search(part[2:] if name else part, name or ("" if callee else holder))

    def _named_by_string(self, callee: str, given: list[list[Word]]) -> None:
        """Variants, and the options of argparse, click and TensorFlow."""
        owner, _, method = callee.rpartition(".")
        strings = [text for part in given if len(part) == 1 and (text := part[0].string)]
        keywords = {keyword_of(part): part[2:] for part in given}
        if re.fullmatch(r"add_argument|(add_)?option", method) and strings:
            named = keywords["dest"][0].string if "dest" in keywords else max(strings, key=len)
            name = (named or "").lstrip("-").replace("-", "_")
            self._add(name, (owner, "args"), Kind.CONSTANT, keywords.get("default", []))
        elif len(given) > 1 and not keyword_of(given[1]):
            kinds = {"get": Kind.DEFAULT, "add": Kind.VARIANT if self._has_variants else None}
            if kind := Kind.CONSTANT if method.startswith("DEFINE_") else kinds.get(method):
                self._add(given[0][0].string, (owner,), kind, given[1])
