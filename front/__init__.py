"""Runs code written for one reinforcement-learning framework under another."""


def load_ipython_extension(shell: object) -> None:
    """`%load_ext gymport`: the cells that follow run as under `gymport run`."""
    from gymport.adapters.imports import choose_stack, legacy_imports

    legacy_imports()
    choose_stack(None)


def unload_ipython_extension(shell: object) -> None:
    """`%unload_ext gymport`."""
    from gymport.adapters.imports import restore_imports

    restore_imports()
