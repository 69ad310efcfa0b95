"""Seeded inputs. They start with the extremes and the ties, and go on at random."""

import itertools

import numpy as np

from .library import Array

BATCH = 16384
MIN, MAX, HALF = -(2**31), 2**31 - 1, 2**29

# An odd multiple of HALF times an odd number is a tie for fx. The runs of ones make the largest limb sums.
EXTREMES = [MIN, MIN + 1, MAX, 0, 1, -1, 3, -3, 0x0FFFFFFF, 0x00FFFFFF, -0x70000001, 2**30, -(2**30)]
EXTREMES += [sign * value for sign in (1, -1) for value in (HALF - 1, HALF, HALF + 1, 3 * HALF)]
CORNERS = [MIN, MAX, -1, 0, 1, HALF]


def random_integers(seed: int, stream: int, *shape: int) -> Array:
    """Uniform int32. Unlike NumPy's distributions, its raw bit streams are the same in every release."""
    return np.random.PCG64([seed, stream]).random_raw(shape).astype(np.int32)


def _starting_with(rows: list[tuple[int, ...]], values: Array) -> Array:
    values[: len(rows)] = rows[: len(values)]
    return values


def pairs(seed: int, batch: int) -> Array:
    """[batch, 2]"""
    return _starting_with(list(itertools.product(EXTREMES, repeat=2)), random_integers(seed, 0, batch, 2))


def amplitudes(seed: int, batch: int) -> Array:
    """[4, batch]"""
    return _starting_with(list(itertools.product(CORNERS, repeat=4)), random_integers(seed, 1, batch, 4)).T.copy()


def entries(seed: int) -> Array:
    """Each half of the matrix has an extreme and an entry that makes ties."""
    values = random_integers(seed, 2, 8)
    values[[0, 1, 6, 7]] = MIN, HALF, MAX, -3 * HALF
    return values


def ninth_bits(seed: int, *shape: int) -> Array:
    """Integers whose three unsigned limbs are each 0 or 1."""
    return random_integers(seed, 3, *shape) & 0x010101
