# ruff: noqa: F401
import builtins
from collections import abc as container_abcs
from math import inf, nan

PY2, PY3, PY37 = False, True, True
string_classes = str, bytes
int_classes = int
