"""Gives a child process the old module names of its parent.

`legacy_imports` puts this folder on PYTHONPATH, so Python runs this file as it starts.
"""

import importlib.machinery
import importlib.util
import os
import sys

sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]

# The installation may have a sitecustomize of its own, which this one has just hidden.
_hidden = importlib.machinery.PathFinder.find_spec("sitecustomize")
if _hidden is not None and _hidden.loader is not None:
    _hidden.loader.exec_module(importlib.util.module_from_spec(_hidden))

try:
    from gymport.adapters.hook.activation import inherit_imports
except ImportError:
    pass  # The child is another Python, without gymport.
else:
    inherit_imports()
