"""Recognises Python 2, without the converter."""

import ast
import re
import warnings

EXTRA = "python2"

#: Each standard module that Python 3 renamed, with the one that has its contents.
RENAMED_MODULES = {
    "BaseHTTPServer": "http.server",
    "ConfigParser": "configparser",
    "Cookie": "http.cookies",
    "HTMLParser": "html.parser",
    "Queue": "queue",
    "SimpleHTTPServer": "http.server",
    "SimpleXMLRPCServer": "xmlrpc.server",
    "SocketServer": "socketserver",
    "StringIO": "io",
    "Tkinter": "tkinter",
    "UserDict": "collections",
    "UserList": "collections",
    "UserString": "collections",
    "__builtin__": "builtins",
    "cPickle": "pickle",
    "cStringIO": "io",
    "commands": "subprocess",
    "cookielib": "http.cookiejar",
    "copy_reg": "copyreg",
    "exceptions": "builtins",
    "httplib": "http.client",
    "thread": "_thread",
    "tkFileDialog": "tkinter.filedialog",
    "tkFont": "tkinter.font",
    "tkMessageBox": "tkinter.messagebox",
    "ttk": "tkinter.ttk",
    "urllib2": "urllib.request",
    "urlparse": "urllib.parse",
    "xmlrpclib": "xmlrpc.client",
}

_OLD_SYNTAX = re.compile(
    r"""
      \b(print|exec)(\s+[^\s(=]|["'])                 # statements
    | \bexcept\b.*, | \braise\s+[\w.]+\s*,
    | `.+` | <> | \b0\d+\b(?![.eEjJ]) | \b(\d+|0x[\da-fA-F]+)[lL]\b | \b[uU][rR]["']
    | \blambda\s[^:]*\( | \bdef\s+\w+\s*\((.*,)?\s*\(  # tuples as parameters
    """,
    re.VERBOSE,
)


def is_python2_error(error: SyntaxError, source: bytes) -> bool:
    """Whether Python 2 took what Python 3 stumbled over in this source."""
    line = b"".join(source.splitlines()[(error.lineno or 1) - 1 :][:1]).decode(errors="replace")
    return isinstance(error, TabError) or bool(_OLD_SYNTAX.search(line))


def is_python2(source: bytes) -> bool:
    """Whether a file has syntax that only Python 2 took."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(source)
    except SyntaxError as error:
        return is_python2_error(error, source)
    except ValueError:
        pass
    return False
