"""The kernels' random numbers."""

import numba
import numpy as np
import pytest

from duel.simulation.randomness import fill_below, generator, one_below

in_twos = numba.njit(fill_below)


@numba.njit
def one_by_one(random, bound, out, count):
    words = (random[0], random[1], random[2], random[3])
    for index in range(count):
        out[index], words = one_below(words, bound)


def numbers_below(fill, bound, count):
    out = np.zeros(count, dtype=np.uint32)
    fill(generator(np.random.SeedSequence(5)), bound, out, count)
    return out


def test_the_generator_is_numpys_sfc64():
    words = np.random.SFC64(np.random.SeedSequence(5)).random_raw(50).tolist()
    halves = [half for word in words for half in (word % 2**32, word >> 32)]
    assert numbers_below(in_twos, 2**32, 100).tolist() == halves
    assert numbers_below(one_by_one, 2**32, 50).tolist() == halves[1::2]


@pytest.mark.parametrize("fill", [in_twos, one_by_one])
def test_rejection_removes_the_bias_of_scaling(fill):
    # Without rejection, half of these would be multiples of 3.
    shares = np.bincount(numbers_below(fill, 3 * 2**30, 90_000) % 3) / 90_000
    assert shares == pytest.approx(1 / 3, abs=0.007)
