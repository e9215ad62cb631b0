"""Random numbers for kernels: NumPy's SFC64 generator, written out so that it can be inlined.

A generator is an array of four words. Kernels take many numbers at a time, which lets the words
stay in registers.
"""

import numpy as np

from duel.basics.arrays import Array
from duel.simulation.compiling import compiled

State = tuple[np.uint64, np.uint64, np.uint64, np.uint64]

HALF = np.uint64(32)
LOW_HALF = np.uint64(2**32 - 1)


def generator(seed: np.random.SeedSequence) -> Array:
    return np.array(np.random.SFC64(seed).state["state"]["state"], dtype=np.uint64)


@compiled
def next_word(state: State) -> tuple[np.uint64, State]:
    """64 random bits, and the state after them."""
    a, b, c, counter = state
    word = a + b + counter
    rotated = (c << np.uint64(24)) | (c >> np.uint64(40))
    return word, (
        b ^ (b >> np.uint64(11)),
        c + (c << np.uint64(3)),
        rotated + word,
        counter + np.uint64(1),
    )


@compiled
def fill_below(random: Array, bound: int, out: Array, count: int) -> None:
    """Put `count` numbers from 0 to `bound` − 1 in `out`, each exactly as likely as any other.

    The bound is at most 2³². Numbers come in twos, so `out` needs room for an even count. This is
    Lemire's method: scale 32 bits to the bound, and reject the few that would bias the result.
    """
    state = (random[0], random[1], random[2], random[3])
    scale = np.uint64(bound)
    surplus = (np.uint64(1) << HALF) % scale
    for index in range(0, count, 2):
        while True:
            word, state = next_word(state)
            one, other = (word & LOW_HALF) * scale, (word >> HALF) * scale
            if (one & LOW_HALF) >= surplus and (other & LOW_HALF) >= surplus:
                break
        out[np.uint64(index)] = one >> HALF
        out[np.uint64(index + 1)] = other >> HALF
    random[0], random[1], random[2], random[3] = state
