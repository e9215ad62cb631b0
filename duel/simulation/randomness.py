"""Random numbers for kernels: NumPy's SFC64 generator, written out so that it can be inlined.

A generator is an array of four words. A kernel reads them once, takes many numbers, and writes
them back, which lets the words stay in registers.
"""

import numpy as np

from duel.core.arrays import Array
from duel.simulation.compiling import inner, unshared

Words = tuple[np.uint64, np.uint64, np.uint64, np.uint64]

HALF = np.uint64(32)
LOW_HALF = np.uint64(2**32 - 1)


def generator(seed: np.random.SeedSequence) -> Array:
    """Return the four words with which NumPy's SFC64 starts from this seed."""
    return unshared(np.array(np.random.SFC64(seed).state["state"]["state"], dtype=np.uint64))


@inner
def _next_bits(words: Words) -> tuple[np.uint64, Words]:
    """Return 64 random bits, and the generator's words after them."""
    a, b, c, counter = words
    bits = a + b + counter
    rotated = (c << np.uint64(24)) | (c >> np.uint64(40))
    return bits, (
        b ^ (b >> np.uint64(11)),
        c + (c << np.uint64(3)),
        rotated + bits,
        counter + np.uint64(1),
    )


@inner
def _scaled(bits: np.uint64, bound: int) -> tuple[np.uint64, np.uint64]:
    """Return 32 random bits scaled to a number below `bound`, and the fraction that is cut off."""
    product = bits * np.uint64(bound)
    return product >> HALF, product & LOW_HALF


@inner
def _least_fair(bound: int) -> np.uint64:
    """Return 2³² mod `bound`, for a bound of at most 2³².

    Rejecting the fractions below it makes all scaled numbers equally likely (Lemire's method).
    """
    return (np.uint64(1) << HALF) % np.uint64(bound)


@inner
def one_below(words: Words, bound: int) -> tuple[np.uint32, Words]:
    """Return a random number from 0 to `bound` − 1, and the generator's words after it."""
    while True:
        bits, words = _next_bits(words)
        number, fraction = _scaled(bits >> HALF, bound)
        # The first test nearly always spares a division.
        if fraction >= np.uint64(bound) or fraction >= _least_fair(bound):
            return np.uint32(number), words


@inner
def fill_below(random: Array, bound: int, out: Array, count: int) -> None:
    """Put `count` random numbers from 0 to `bound` − 1 in `out`.

    Each 64 bits give two numbers, so `out` needs room for an even count.
    """
    words = (random[0], random[1], random[2], random[3])
    least = _least_fair(bound)
    for index in range(0, count, 2):
        while True:
            bits, words = _next_bits(words)
            one, one_fraction = _scaled(bits & LOW_HALF, bound)
            other, other_fraction = _scaled(bits >> HALF, bound)
            if one_fraction >= least and other_fraction >= least:
                break
        out[np.uint64(index)] = one
        out[np.uint64(index + 1)] = other
    random[0], random[1], random[2], random[3] = words
