"""Starts the probe in each process of a run. `gymport verify` puts this folder on PYTHONPATH."""
# mypy: ignore-errors

import os
import sys

if "GYMPORT_PROBE_COPY" in os.environ:
    sys.path.insert(0, os.environ["GYMPORT_PROBE_COPY"])
    from gymport_probe.verification.probe.start import start_on_original_stack

    del sys.path[0]
    start_on_original_stack()
else:
    try:
        from gymport.adapters.hook import provider, registry
        from gymport.adapters.verification.probe.start import start
    except ImportError:
        pass  # The child is another Python, without gymport.
    else:

        class Probe(provider.Provider):
            activate = staticmethod(start)

        _PROVIDERS = [Probe()]
        registry.SOURCES.append(lambda: _PROVIDERS)
