"""What a cut card changes for a flat bettor, measured with little noise.

A shoe's rounds could have come in any order, so long as the last one reaches the cut card. The mean
first round over those orders averages the edge after a shuffle, and has nearly all the luck of the
whole shoe. So the difference between the two is precise long before either is.
"""

import math
from typing import NamedTuple

import numpy as np

from duel.casino.simulation.job import Shoes
from duel.casino.simulation.kernel import needs_shuffle, play_round, shuffle
from duel.casino.simulation.layout import GameRecord
from duel.core.arrays import Array
from duel.core.status import Progress, reported_step
from duel.simulation.compiling import compiled

_FEWEST_SHOES = 30  # for a standard error
_CARDS_IN_A_ROUND = 4  # at least


class CutCard(NamedTuple):
    """In bets, for one round."""

    effect: float  # the edge as dealt, less the edge after a shuffle
    stderr: float
    sd: float  # of the result


def cut_card(table: Shoes, rounds: int, seed: int, progress: Progress) -> CutCard:
    """Deal whole shoes to one player who does not count, until they hold this many rounds."""
    game = table.new_game(np.random.SeedSequence(seed))
    longest = int(game["cut"]) // _CARDS_IN_A_ROUND + 1
    results, lengths = np.zeros(longest), np.zeros(longest, dtype=np.int64)
    shoes = np.ones((max(_FEWEST_SHOES, min(rounds, table.batch_size) // longest), 5))
    products = np.zeros((5, 5))  # of each two of those columns; the first is left at 1
    with reported_step("Dealing to the cut card", progress) as report:
        while products[0, 1] < rounds:
            _deal_shoes(game, shoes, results, lengths)
            products += np.einsum("si,sj->ij", shoes, shoes)
            report(min(round(products[0, 1]), rounds), rounds)
    dealt, played, gained, first, squares = products[0].tolist()
    edge, per_shoe = gained / played, played / dealt
    # To first order, this is how each of a shoe's columns moves the estimate.
    moves = np.array([first / dealt, -edge / per_shoe, 1 / per_shoe, -1, 0])
    scatter = max(float(moves @ products @ moves), 0)
    return CutCard(
        effect=edge - first / dealt,
        stderr=math.sqrt(scatter / (dealt * (dealt - 1))),
        sd=math.sqrt(squares / played - edge**2),
    )


@compiled
def _deal_shoes(game: GameRecord, shoes: Array, results: Array, lengths: Array) -> None:
    """Fill in columns 1 to 4: each shoe's rounds, gain, mean first round and sum of squares."""
    for shoe in range(len(shoes)):
        shuffle(game)
        rounds, gain, squares = 0, 0.0, 0.0
        while not (rounds and needs_shuffle(game)):
            before = np.int64(game.dealt)
            play_round(game)
            result = 0.5 * game.halves[0] + game.paid[0] * game.payout
            results[rounds], lengths[rounds] = result, np.int64(game.dealt) - before
            rounds, gain, squares = rounds + 1, gain + result, squares + result**2
        # Another round could have been last if the rest fall short of the cut card. One that ran
        # out of cards could be nowhere else.
        could_be_last, their_gain = 1, results[rounds - 1]
        for other in range(0 if game.ran_out else rounds - 1):
            if np.int64(game.dealt) - lengths[other] < game.cut:
                could_be_last, their_gain = could_be_last + 1, their_gain + results[other]
        first = (gain - their_gain / could_be_last) / (rounds - 1) if rounds > 1 else gain
        shoes[shoe, 1], shoes[shoe, 2] = rounds, gain
        shoes[shoe, 3], shoes[shoe, 4] = first, squares
