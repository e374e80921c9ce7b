"""An older address of `labsupport.networks.certificate`."""

from labsupport.networks.certificate import (
    Certificate,
    GaussianNetwork,
    certify,
    fit_posterior,
    kl_inverse,
)

__all__ = ["Certificate", "GaussianNetwork", "certify", "fit_posterior", "kl_inverse"]
