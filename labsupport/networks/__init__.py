"""The small mathematics of chapters 14 to 16, in NumPy, and the digits that it is tried on.

`interpolation` fits any labels exactly, `margins` measures a trained network, and `certificate`
bounds the risk of a random one. Nothing here needs PyTorch: training runs are in `labsupport.deep`.
"""

from labsupport.networks._digits import digits

__all__ = ["digits"]
