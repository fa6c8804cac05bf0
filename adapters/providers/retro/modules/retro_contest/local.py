from gymport.adapters.providers.retro.contest import contest_env as make

__all__ = ["make"]
