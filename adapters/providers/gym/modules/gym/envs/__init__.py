from gymport.adapters.gym.standin.registration import make, register, registry, spec

__all__ = ["make", "register", "registry", "spec"]
