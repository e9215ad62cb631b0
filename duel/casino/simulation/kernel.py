"""Kernels that bet on round after round, and keep the sums of each shoe."""

import math

from duel.casino.simulation.layout import (
    CARDS,
    COUNTS,
    EVEN,
    FARTHEST_COUNT,
    PER_BET,
    PER_ROUND,
    PER_SEAT,
    SAMPLES,
    XX,
    XY,
    YY,
    GameRecord,
    X,
    Y,
)
from duel.casino.simulation.round import play_round
from duel.casino.simulation.shoe import (
    needs_shuffle,
    random_below,
    shuffle,
    shuffle_whole,
    true_count,
)
from duel.simulation.compiling import compiled, inner


@compiled
def join_table(game: GameRecord) -> None:
    """Go to a round picked evenly from an endless run of shoes.

    A batch ends in mid-shoe, so one that began with a shuffle would hold too many early rounds.
    Picking a round's number, and trying again if the shoe ends first, leaves no bias at all.
    """
    longest = game.cut // (2 * game.players + 2) + 1
    joined = False
    while not joined:
        shuffle(game)
        joined = True
        for _ in range(random_below(game, longest)):
            play_round(game)
            if needs_shuffle(game):
                joined = False
                break
    game.run_outs = 0


@inner
def _sample(game: GameRecord, ratio: int, x: float, y: float) -> None:
    """Add one shoe's x and y to the sums from which the ratio y / x is estimated."""
    sums = game.sums
    sums[ratio, SAMPLES] += x > 0
    sums[ratio, X] += x
    sums[ratio, Y] += y
    sums[ratio, XX] += x * x
    sums[ratio, XY] += x * y
    sums[ratio, YY] += y * y


@inner
def _bet(game: GameRecord, count: float) -> float:
    """Return the ramp's bet at this true count."""
    step = 0
    for higher in range(1, game.steps):
        step += count >= game.step_counts[higher]
    return float(game.step_bets[step])


@inner
def _luck(game: GameRecord, first: int) -> float:
    """Return the luck of the round just played, which began at that place in the shoe."""
    luck, stage, left = 0.0, game.luck_start, game.left
    for place in range(first, game.size if game.ran_out else game.dealt):
        card, worth = game.cards[place], game.luck_worth[stage]
        total = worth[1] * left[1]
        for other in range(2, CARDS):
            total += worth[other] * left[other]
        luck += worth[card] - total / (game.size - place)
        stage = game.luck_following[stage, card]
        left[card] -= 1
    return luck


@inner
def _play_shoe(game: GameRecord, most: int) -> int:
    """Play to the cut card, or this many rounds if that comes first. Return the rounds played."""
    rounds, lowest, highest = 0, COUNTS, 0
    staked = gained = squares = 0.0
    if game.luck_start:
        for card in range(CARDS):
            game.left[card] = 0
        for place in range(game.dealt, game.size):
            game.left[game.cards[place]] += 1
    while True:
        count = true_count(game, False)
        bet = _bet(game, count)
        first = game.dealt
        play_round(game)
        total = -_luck(game, first) if game.luck_start else 0.0
        seat_squares = 0.0
        for seat in range(game.players):
            halves, paid = game.halves[seat], game.paid[seat]
            result = 0.5 * halves + paid * game.payout
            game.results[paid, EVEN + halves] += bet > 0
            total += result
            seat_squares += result**2
            squares += (bet * result) ** 2
        place = min(max(math.floor(count) + FARTHEST_COUNT, 0), COUNTS - 1)
        lowest, highest = min(lowest, place), max(highest, place)
        game.this_shoe[place, 0] += game.players
        game.this_shoe[place, 1] += total
        game.squares[place, 0] += seat_squares
        game.squares[place, 1] += total**2
        staked += bet * game.players
        gained += bet * total
        rounds += 1
        if rounds == most or needs_shuffle(game):
            break
    for place in range(lowest, highest + 1):
        _sample(game, place, game.this_shoe[place, 0], game.this_shoe[place, 1])
        game.this_shoe[place, 0] = game.this_shoe[place, 1] = 0
    _sample(game, PER_BET, staked, gained)
    _sample(game, PER_ROUND, float(rounds * game.players), gained)
    game.sums[PER_SEAT, YY] += squares
    return rounds


@compiled
def play_rounds(game: GameRecord, rounds: int) -> None:
    """Play this many rounds, shoe after shoe, and add them to the record's tallies."""
    while rounds:
        rounds -= _play_shoe(game, rounds)
        shuffle(game)
        if game.same_shoes:
            shuffle_whole(game)
