"""An older address of `labsupport.networks.interpolation`."""

from labsupport.networks.interpolation import LeastSquares, Memorizer, memorize, relu_features

__all__ = ["LeastSquares", "Memorizer", "memorize", "relu_features"]
