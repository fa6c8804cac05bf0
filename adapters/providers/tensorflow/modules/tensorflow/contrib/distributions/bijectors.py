from gymport.adapters.providers.tensorflow.contrib.bijectors import (
    Affine,
    AffineScalar,
    Bijector,
    Chain,
    Exp,
    Identity,
    Inline,
    Invert,
    Permute,
    RealNVP,
    Sigmoid,
    Softplus,
    real_nvp_default_template,
)
from gymport.adapters.providers.tensorflow.contrib.bijectors import Bijector as ConditionalBijector

__all__ = [
    "Affine",
    "AffineScalar",
    "Bijector",
    "Chain",
    "ConditionalBijector",
    "Exp",
    "Identity",
    "Inline",
    "Invert",
    "Permute",
    "RealNVP",
    "Sigmoid",
    "Softplus",
    "real_nvp_default_template",
]
