"""An older address of `labsupport.networks.margins`."""

from labsupport.networks.margins import normalized_margins

__all__ = ["normalized_margins"]
