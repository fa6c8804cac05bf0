"""One requirement of a project, as pip, conda, Poetry, a shell or a sentence spells it."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from .releases import ALIASES, LIBRARIES, series_of


@dataclass(frozen=True)
class Listed:
    #: The canonical name on PyPI. conda's `pytorch` and `tensorflow-gpu` go by the stack's names.
    name: str
    specifier: str = ""
    extras: tuple[str, ...] = ()
    #: In the form that pip takes.
    url: str | None = None
    marker: str | None = None
    #: The file that lists it, from the project's root.
    where: str = ""
    #: Whether only an extra or a group for developers has it.
    is_optional: bool = False
    #: Whether it is listed for conda, where the name may mean something else than on PyPI.
    is_conda: bool = False
    #: Whether only a sentence, a classifier or a clone of rllab names it. The code goes first.
    is_mention: bool = False

    def __str__(self) -> str:
        return f"{self.name}{self.specifier}"


_NUMBER = r"\d+(?:\.\d+)+"
_URL = re.compile(r"(?:(?:git|hg|svn|bzr)\+)?(?:https?|git|ssh)://\S+|git\+git@\S+")
_WHEEL = re.compile(r"/([\w.]+)-(\d[^-/]*)-[^/]*\.whl$")
_REPOSITORY = re.compile(
    r"[/:][\w.-]+/([\w.-]+?)(?:\.git)?(?:@([^/]+)|/(?:archive|zipball)/(.+))?/?$"
)
# These options of pip and conda take a value that is no requirement.
_TAKE_A_VALUE = frozenset(
    [
        "-r",
        "--requirement",
        "-c",
        "--constraint",
        "--channel",
        "-f",
        "--find-links",
        "-i",
        "--index-url",
        "--extra-index-url",
        "-n",
        "--name",
        "-p",
        "--prefix",
        "-t",
        "--target",
        "--file",
        "--trusted-host",
        "--no-binary",
        "--only-binary",
        "--upgrade-strategy",
        "--default-timeout",
        "--timeout",
        "--python",
    ]
)
_INSTALL = re.compile(
    r"\b(?:(pip[\d.]*|pipenv)|conda|mamba|micromamba)\s+(?:-\S+\s+)*(?:install|create)"
    r"""\s+((?:'[^'`]*'|"[^"`]*"|[^&|;`])*)"""
)
# pip would take such a file's name for a package's.
_FILES = (".whl", ".gz", ".zip", ".txt")


def _name(text: str) -> str:
    name = canonicalize_name(text)
    return ALIASES.get(name, name)


def from_pip(text: str) -> Iterator[Listed]:
    """A line of a requirements file. Options, paths and what pip would refuse give nothing."""
    text = re.sub(r"(^|\s)#.*|\s--hash\S*.*|^\s*(-e|--editable)[\s=]*", "", text).strip()
    if url := _URL.match(text):
        yield from _from_url(url[0])
        return
    try:
        wanted = Requirement(text)
    except InvalidRequirement:
        # `conda list --export` writes name=version=build, and people save that under pip's name.
        if re.fullmatch(r"[\w.-]+=\d\S*", text):
            yield from from_conda(text)
        return
    specifier = re.sub(r"\+[\w.]+", "", str(wanted.specifier))  # Such as +cu113.
    tags = [x.specifier for x in _from_url(wanted.url)] if wanted.url else []
    marker = str(wanted.marker) if wanted.marker else None
    extras = tuple(sorted(wanted.extras))
    yield Listed(_name(wanted.name), "".join(tags) or specifier, extras, wanted.url, marker)


def _from_url(url: str) -> Iterator[Listed]:
    address, _, fragment = url.partition("#")
    if wheel := _WHEEL.search(address):
        yield from from_pip(f"{wheel[1]}=={wheel[2].partition('%')[0]}")
    elif repository := _REPOSITORY.search(address):
        egg = re.search(r"egg=([A-Za-z][\w.]*(?:-[A-Za-z][\w.]*)*)", fragment)
        reference = repository[2] or repository[3] or ""
        tag = re.fullmatch(rf"(?:refs/tags/)?(?:v|rel-)?({_NUMBER})(?:\.zip|\.tar\.gz)?", reference)
        yield Listed(_name(egg[1] if egg else repository[1]), f"=={tag[1]}" if tag else "", url=url)


def from_conda(text: str) -> Iterator[Listed]:
    """`numpy=1.11` means any 1.11, and a build may follow the version."""
    found = re.fullmatch(r"(?:\S+::)?([A-Za-z][\w.-]*)\s*(.*)", text.strip())
    if found is None:
        return
    name, rest = found.groups()
    if exact := re.match(r"=*\s*(\d+(?:\.\d+)*)", rest):
        is_whole = exact[1].count(".") > 1 and "*" not in rest[exact.end() :][:2]
        rest = f"=={exact[1]}" if is_whole else f"=={exact[1]}.*"
    for one in list(from_pip(f"{name}{rest}")) or from_pip(name):
        yield Listed(one.name, one.specifier, one.extras, is_conda=True)


def from_table(name: str, entry: object) -> Iterator[Listed]:
    """An entry of Poetry or Pipenv: a version such as "^0.23.1", or a table with one."""
    if isinstance(entry, list):
        for one in entry:
            yield from from_table(name, one)
        return
    table = entry if isinstance(entry, dict) else {"version": entry}
    if "git" in table:
        reference = next(
            (f"@{table[x]}" for x in ("tag", "ref", "rev", "branch") if x in table), ""
        )
        yield from from_pip(f"{name} @ git+{table['git']}{reference}")
    elif "url" in table:
        yield from from_pip(f"{name} @ {table['url']}")
    else:
        version = str(table.get("version", "*")).strip()
        marker = f"; {table['markers']}" if isinstance(table.get("markers"), str) else ""
        yield from list(from_pip(f"{name}{_as_pip_has_it(version)}{marker}")) or from_pip(name)


def _as_pip_has_it(version: str) -> str:
    if found := re.fullmatch(r"([~^])\s*(\d+(?:\.\d+)*)", version):
        numbers = [int(x) for x in found[2].split(".")]
        first = next((place for place, x in enumerate(numbers) if x), 0)
        place = first if found[1] == "^" else min(1, len(numbers) - 1)
        return f">={found[2]},<{'.'.join(map(str, [*numbers[:place], numbers[place] + 1]))}"
    return "" if version == "*" else f"=={version}" if version[:1].isdigit() else version


def from_commands(text: str) -> Iterator[Listed]:
    """What the install commands in a shell script, a Dockerfile, a page or a cell ask for."""
    lines = re.sub(r"\\[ \t]*\r?\n", " ", text).splitlines()
    for line in (x for x in lines if not x.lstrip().startswith("#")):
        for command in _INSTALL.finditer(line):
            try:
                words = shlex.split(re.split(r"\s#", command[2])[0])
            except ValueError:  # An apostrophe in the sentence around it.
                words = command[2].split()
            for before, word in zip(["", *words], words, strict=False):
                if word in (">", ">>") or re.match(r"[12]?>", word):
                    break
                is_file = word.endswith(_FILES) and not _URL.search(word)
                if before not in _TAKE_A_VALUE and not is_file:
                    yield from (from_pip if command[1] else from_conda)(word.rstrip(".,"))


_SPOKEN = "|".join(x.replace("-", "[-_ ]?") for x in (*ALIASES, *LIBRARIES))
_MENTION = re.compile(
    rf"(?<![\w/.-])({_SPOKEN})(?:\]\([^)]*\))?[\s*`_:(\[|]*(?:version:?\s*)?(>=|≥|==?)?\s*[vr]?"
    rf"({_NUMBER}|(?<=python )[23]\b|(?<=python)[23]\b(?! +[-\w./]+(?:\.py\b| )))(\.x)?"
    r"([\s*`)]*(?:\+|(?:or|and) (?:higher|later|newer|above|greater|up)))?"
    rf"((?:\s*(?:,|/|or|and|-|to)\s*(?:\1\s*)?(?:{_NUMBER}|3\b))*)",
    re.IGNORECASE,
)
_DENIAL = re.compile(r"\b(not?|n't|never|without|drop\w*|unsupported|todo|instead)\b|n't\b", re.I)


def from_sentences(text: str) -> Iterator[Listed]:
    """Such as "Tested with Python 3.6 and PyTorch 0.4.1". Mentions that disagree tell nothing."""
    spellings = {name.replace("-", ""): _name(name) for name in (*ALIASES, *LIBRARIES)}
    mentions: dict[str, set[str]] = {}
    for line in text.splitlines():
        if _DENIAL.search(line) or _INSTALL.search(line):
            continue
        for name, operator, version, _, onwards, others in _MENTION.findall(line):
            library = spellings[re.sub("[-_ ]", "", name.lower())]
            if "." in version and not series_of(library, version):
                continue
            is_open = onwards or others or operator in (">=", "≥")
            exact = f"=={version}" if version.count(".") > 1 else f"=={version}.*"
            mentions.setdefault(library, set()).add(f">={version}" if is_open else exact)
    for library, found in mentions.items():
        longest = max(sorted(found), key=len)
        if all(longest.startswith(x.removesuffix(".*")) for x in found):
            yield Listed(library, longest, is_mention=True)
