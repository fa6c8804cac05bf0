from gymport.adapters.providers.retro.living import stable_retro

__whole__ = stable_retro()._retro
