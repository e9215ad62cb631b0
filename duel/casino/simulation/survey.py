"""Deals the same shoes to several tables, and tallies each count in two separate samples.

Play does not depend on the bet, so these tallies value any ramp.
"""

from dataclasses import dataclass

import numpy as np

from duel.basics.arrays import Array
from duel.casino.betting import Sample
from duel.casino.simulation import kernel, layout
from duel.casino.simulation.job import Shoes
from duel.runs.identity import Identity
from duel.simulation.randomness import generator

_CHOOSING = 5  # one round in so many goes to the sample that chooses the ramp
_STEP = 2.0**-8  # sums are carried as whole numbers of this
_SHAPE = (2, 4, layout.COUNTS)  # [sample, sum, count]


@dataclass(frozen=True, eq=False)
class Survey:
    """A job for the runner. The tables have the same rules and players."""

    tables: tuple[Shoes, ...]

    @property
    def batch_size(self) -> int:
        return 4 * self.tables[0].batch_size

    def play(self, count: int, seed: np.random.SeedSequence) -> Array:
        shares = count // _CHOOSING, count - count // _CHOOSING
        samples = list(zip(shares, seed.generate_state(8).reshape(2, 4).tolist(), strict=True))
        sums = [_deal(table, *sample) for table in self.tables for sample in samples]
        tallies: Array = np.rint(np.ravel(sums) / _STEP).astype(np.int64)
        return tallies

    def identity(self) -> Identity:
        each = [table.identity() for table in self.tables]
        settings = dict(each[0].settings) | {
            key: [one.settings.get(key) for one in each]
            for key in ("system", "penetration", "ramp", "indices")
        }
        ways = {"play": [way for one in each for way in one.ways["play"]]}
        shape = (len(each) * int(np.prod(_SHAPE)),)
        computed = {key for one in each for key in one.computed}
        return Identity("casino ramp", settings, ways, shape, self.batch_size, computed)


def samples_of(tallies: Array) -> list[tuple[Sample, Sample]]:
    """Return, for each table, the sample to choose a ramp on and the one to measure it on."""

    def sample(sums: Array) -> Sample:
        seen = np.flatnonzero(sums[0])
        return Sample(seen - layout.FARTHEST_COUNT, *sums[:, seen])

    return [(sample(one), sample(other)) for one, other in tallies.reshape(-1, *_SHAPE) * _STEP]


def _deal(table: Shoes, rounds: int, entropy: list[int]) -> Array:
    joining, shuffling = np.random.SeedSequence(entropy).spawn(2)
    game = table.new_game(joining)
    game["order"], game["order_random"] = game["cards"], generator(shuffling)
    game["same_shoes"] = True
    kernel.join_table(game)
    kernel.play_rounds(game, rounds)
    return np.vstack([game["sums"][: layout.COUNTS, [layout.X, layout.Y]].T, game["squares"].T])
