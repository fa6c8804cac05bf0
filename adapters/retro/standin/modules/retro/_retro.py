from gymport.adapters.retro.standin.living import stable_retro

__whole__ = stable_retro()._retro
