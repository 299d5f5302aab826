"""The TC problem of Rumelhart, Hinton and Williams: tell a T from a C, however turned or placed."""

from functools import cache
from itertools import product

import numpy as np

from reference.network import Patterns

_T = ((1, 1, 1), (0, 1, 0), (0, 1, 0))
_C = ((0, 1, 1), (0, 1, 0), (0, 1, 1))


@cache
def tc_patterns(side: int = 4) -> Patterns:
    """Each shape's 3x3 box, in 4 rotations, at every place on a grid read by rows. T is 1."""
    places = range(side - 2)
    cases = list(product(((_T, 1.0), (_C, 0.0)), range(4), places, places))
    grids = np.zeros((len(cases), side, side))
    for grid, ((shape, _), turns, row, column) in zip(grids, cases, strict=True):
        grid[row : row + 3, column : column + 3] = np.rot90(shape, turns)
    return Patterns(grids.reshape(len(cases), -1), np.array([[label] for (_, label), *_ in cases]))
