"""A file as statements of words and brackets, with their positions in its bytes.

It works on tokens, so it reads the files of every Python alike, from 2.7 on.
"""

import codecs
import contextlib
import re
import tokenize
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OPENS_BLOCK = {"async", "class", "def", "elif", "else", "except", "for", "if", "try", "with"}
_BLANK = (tokenize.COMMENT, tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)


@dataclass
class Word:
    """A token, or a pair of brackets with the words `inside` them. Its text is then the first."""

    text: str
    start: int
    end: int
    inside: list["Word"] = field(default_factory=list)

    @property
    def string(self) -> str | None:
        """What a plain string says."""
        found = re.fullmatch(r"""[uU]?(["'])([^"'\\]*)\1""", self.text)
        return found[2] if found else None


Words = Sequence[Word]


def statements(source: bytes) -> Iterator[tuple[float, Words]]:
    """Each statement with its indentation. The head of a block is one, without its colon."""
    for indent, line in _logical_lines(source):
        if line[0].text in _OPENS_BLOCK:
            head, *rest = split(line, ":", 1)
            yield indent, head
            indent, line = indent + 0.5, rest[0] if rest else []
        yield from ((indent, words) for words in split(line, ";") if words)


def split(words: Words, separator: str, most: int = -1) -> list[list[Word]]:
    """Like `str.split`. The parameters of a lambda stay together."""
    parts: list[list[Word]] = [[]]
    lambdas = 0
    for word in words:
        if word.text == separator and not lambdas and len(parts) - 1 != most:
            parts.append([])
        else:
            parts[-1].append(word)
            lambdas += (word.text == "lambda") - (word.text == ":" and lambdas > 0)
    return parts


def flattened(words: Words) -> Iterator[Word]:
    for word in words:
        yield word
        yield from flattened(word.inside)


def _logical_lines(source: bytes) -> Iterator[tuple[float, list[Word]]]:
    # A character for each byte, and no indentation, whose rules have changed.
    blanked = re.sub(b"^" + codecs.BOM_UTF8, b"\f\f\f", source)
    lines, starts, indents, position = [], [], [], 0
    for line in re.sub(rb"[\x80-\xff]", b"_", blanked).splitlines(keepends=True):
        margin = line[: len(line) - len(line.lstrip(b" \t\f"))]
        lines.append(line[len(margin) :].rstrip(b"\r\n").decode() + "\n")
        starts.append(position + len(margin))
        indents.append(len(margin.replace(b"\f", b"").expandtabs()))
        position += len(line)
    open_words = [Word("", 0, 0)]
    indent = 0
    # Python reports a broken file when it compiles it.
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        for kind, text, first, last, _ in tokenize.generate_tokens(iter([*lines, ""]).__next__):
            if kind == tokenize.NEWLINE and open_words[0].inside:
                yield indent, open_words[0].inside
                open_words = [Word("", 0, 0)]
            if kind in _BLANK or not text.strip():
                continue
            if not open_words[0].inside:
                indent = indents[first[0] - 1]
            word = Word(text, starts[first[0] - 1] + first[1], starts[last[0] - 1] + last[1])
            if kind == tokenize.OP and text == _CLOSERS.get(open_words[-1].text):
                open_words.pop().end = word.end
                continue
            open_words[-1].inside.append(word)
            if kind == tokenize.OP and text in _CLOSERS:
                open_words.append(word)
