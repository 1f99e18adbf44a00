"""Random numbers as a function of their address, so that the order of asking never matters.

This is the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
_MIX_2 = np.uint64(0x94D049BB133111EB)


def uniform(*address: ArrayLike) -> NDArray[np.float64]:
    """A number in [0, 1) for each address. Its parts are integers, or arrays that broadcast."""
    bits = np.zeros(1, np.uint64)
    for part in address:
        bits = bits + _GOLDEN + np.asarray(part, np.int64).astype(np.uint64)
        bits = (bits ^ (bits >> np.uint64(30))) * _MIX_1
        bits = (bits ^ (bits >> np.uint64(27))) * _MIX_2
        bits ^= bits >> np.uint64(31)
    return (bits >> np.uint64(11)) / float(1 << 53)
