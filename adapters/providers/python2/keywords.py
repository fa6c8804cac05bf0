"""Up to Python 3.6, `async` and `await` were names like any other."""

import ast
import contextlib
import io
import itertools
import tokenize
from importlib.util import decode_source

# Python folds a wide letter in a name to the usual one, but only after it has looked for keywords.
_WIDE_A = "\N{FULLWIDTH LATIN SMALL LETTER A}"


def parse_with_old_names(source: bytes, path: str) -> ast.Module | None:
    """The tree of a file that uses these names, or None if that does not make it parse."""
    if b"async" not in source and b"await" not in source:
        return None
    with contextlib.suppress(SyntaxError, ValueError, tokenize.TokenError):
        text = decode_source(source)
        lines = text.split("\n")
        pairs = list(itertools.pairwise(tokenize.generate_tokens(io.StringIO(text).readline)))
        has_coroutines = any((x.string, y.string) == ("async", "def") for x, y in pairs)
        for token, following in pairs:
            is_keyword = token.string == "await" or following.string in ("def", "for", "with")
            if token.string in ("async", "await") and not (has_coroutines and is_keyword):
                row, column = token.start
                lines[row - 1] = lines[row - 1][:column] + _WIDE_A + lines[row - 1][column + 1 :]
        return ast.parse("\n".join(lines), path)
    return None
