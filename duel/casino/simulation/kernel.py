"""Kernels that shuffle, count, bet and play round after round, and keep the sums of each shoe."""

import math

import numpy as np

from duel.casino.simulation.layout import (
    ACE,
    BLACKJACK,
    BUST,
    CARDS,
    COUNTS,
    DOUBLE,
    EVEN,
    FARTHEST_COUNT,
    JOKER,
    PAIR,
    PER_BET,
    PER_ROUND,
    PER_SEAT,
    SAMPLES,
    SPLIT,
    STAND,
    SURRENDER,
    TAG_UNIT,
    XX,
    XY,
    YY,
    GameRecord,
    X,
    Y,
)
from duel.simulation.compiling import compiled, inner, pasted, seldom
from duel.simulation.randomness import one_below

# Kernels that shuffle, draw and count.

_FEW = 6  # cards shuffled at a time past the cut card
_MANY = 512  # cards drawn at a time from an infinite deck


@inner
def random_below(game: GameRecord, bound: int) -> int:
    """Return a random number from 0 to `bound` − 1."""
    random = game.random
    number, words = one_below((random[0], random[1], random[2], random[3]), bound)
    random[0], random[1], random[2], random[3] = words
    return int(number)


@inner
def shuffle(game: GameRecord) -> None:
    """Start a new shoe. Its cards are put in random order later, as they are needed."""
    if not game.infinite:
        game.dealt = game.shuffled = 0
        game.end, game.count, game.ran_out = game.size, game.fresh_count, False


@inner
def shuffle_whole(game: GameRecord) -> None:
    """Order all of a new shoe, in a way that depends on neither the play nor the cut card."""
    random, order = game.order_random, game.order
    words = (random[0], random[1], random[2], random[3])
    for place in range(game.size):
        other, words = one_below(words, game.size - place)
        other += np.uint32(place)
        order[place], order[other] = order[other], order[place]
    for place in range(game.size):
        game.cards[place] = order[place]
    random[0], random[1], random[2], random[3] = words
    game.shuffled = game.size


@inner
def needs_shuffle(game: GameRecord) -> bool:
    return bool(game.dealt >= game.cut or game.ran_out)


@inner
def _run_out(game: GameRecord) -> None:
    """Go on with the discards; or, if there are none, with another shoe like the first."""
    game.run_outs += not game.ran_out
    game.end = game.discards if game.discards else game.size
    game.dealt = game.shuffled = game.discards = game.count = 0
    game.ran_out = True
    for place in range(game.end):
        game.count -= game.weight[game.cards[place]]


@seldom
def _shuffle_on(game: GameRecord) -> None:
    """Settle the next cards, by Fisher and Yates's method."""
    random, cards = game.random, game.cards
    words = (random[0], random[1], random[2], random[3])
    if game.infinite:
        for place in range(_MANY):
            other, words = one_below(words, game.size)
            cards[place] = game.pack[other]
        game.dealt, game.shuffled = 0, _MANY
    else:
        if game.dealt == game.end:
            _run_out(game)
        end = game.end
        game.shuffled = min(max(game.cut, game.dealt) + _FEW, end)
        for place in range(game.dealt, game.shuffled):
            other, words = one_below(words, end - place)
            other += np.uint32(place)
            cards[place], cards[other] = cards[other], cards[place]
    random[0], random[1], random[2], random[3] = words


@inner
def draw(game: GameRecord) -> int:
    """Return the next card, and count it."""
    if game.dealt == game.shuffled:
        _shuffle_on(game)
    card: int = game.cards[game.dealt]
    game.dealt += 1
    game.count += game.weight[card]
    return card


@inner
def draw_for_dealer(game: GameRecord) -> int:
    """Return the next card that is not a joker."""
    while True:
        card = draw(game)
        if card != JOKER:
            return card


@inner
def true_count(game: GameRecord, hole_unseen: bool) -> float:
    """Return the count per 52 unseen cards, 0 if there are none; or else the running count."""
    unseen = np.int64(game.end) - np.int64(game.dealt) + hole_unseen
    count = game.count - hole_unseen * game.weight[game.hole]
    if game.running:
        return float((count + game.pivot) / TAG_UNIT)
    return float(count / (max(unseen, np.int64(1)) * TAG_UNIT))


# Kernels that play one round, from the deal to each seat's result.


@inner
def _wishes(game: GameRecord, row: int, column: int) -> tuple[int, int]:
    """Return a cell's action at the present count, and what to do where that is not allowed."""
    code = 0
    if game.indexed[row, column]:
        count = true_count(game, not game.exposed)
        while count >= game.changes_at[code, row, column]:
            code += 1
    return game.wishes[code, row, column, 0], game.wishes[code, row, column, 1]


@inner
def _choose(game: GameRecord, row: int, hand: int, column: int, may: int) -> int:
    """Return the action on two cards. A pair whose own row allows nothing plays by its total."""
    while True:
        wanted, otherwise = _wishes(game, row, column)
        if (wanted | otherwise) & may:
            return wanted if wanted & may else otherwise
        if row == hand:
            return STAND
        row = hand


@inner
def _finish(game: GameRecord, seat: int, hand: int, column: int, action: int) -> None:
    """Stand, hit or double, and play the hand out."""
    stake = 4 if action == DOUBLE else 2
    while action != STAND:
        card = draw(game)
        if card == JOKER:
            card = game.name_hit[hand, column] if stake == 2 else game.name_double[hand, column]
        hand = game.after[hand, card]
        action = _wishes(game, hand, column)[1] if stake == 2 else STAND
    score, place = game.score[hand], game.standing
    game.stood[place, 0], game.stood[place, 1], game.stood[place, 2] = seat, score, stake
    game.standing += score != BUST
    game.halves[seat] -= stake * (score == BUST)


@inner
def _split(game: GameRecord, seat: int, card: int, column: int) -> None:
    """Split a pair of `card`, and play out every hand that comes of it."""
    hands = waiting = 2
    while waiting:
        second = draw(game)
        resplit = second == card and hands < game.most_hands[card]
        if second == JOKER:
            second = game.name_split[card, column]
        hand = game.after[game.after[0, card], second]
        may = game.may_after_split[card, hand] | SPLIT * resplit
        action = _choose(game, PAIR + card if second == card else hand, hand, column, may)
        if action == SPLIT:
            hands, waiting = hands + 1, waiting + 1
        else:
            _finish(game, seat, hand, column, action)
            waiting -= 1


@pasted
def _play_seat(game: GameRecord, seat: int, column: int, blackjack: bool) -> None:
    """Play one seat's cards. `blackjack` is the dealer's: it settles bets, but no choice."""
    first, second = game.first[seat], game.second[seat]
    if first == JOKER and second == JOKER:
        first, second = game.name_both[column, 0], game.name_both[column, 1]
    elif first == JOKER or second == JOKER:
        first = max(first, second)
        second = game.name_dealt[first, column]
    hand = game.after[game.after[0, first], second]
    if game.score[hand] == 21:
        game.paid[seat] = game.tied_paid if blackjack else 1
        game.halves[seat] += game.tied_halves * blackjack
        return
    pair = first == second
    may = game.may_first[hand] | SPLIT * (pair & (game.most_hands[first] > 1))
    action = _choose(game, PAIR + first if pair else hand, hand, column, may)
    if action == SURRENDER:
        game.halves[seat] -= 2 if blackjack and not game.early_surrender else 1
    elif blackjack and game.peek:
        game.halves[seat] -= 2
    elif action == SPLIT:
        _split(game, seat, first, column)
    else:
        _finish(game, seat, hand, column, action)


@inner
def play_round(game: GameRecord) -> None:
    """Deal as at a table: a card to each seat, the upcard, a second card each, the hole card."""
    game.discards, game.standing = game.dealt, 0
    for seat in range(game.players):
        game.first[seat] = draw(game)
    upcard = draw_for_dealer(game)
    for seat in range(game.players):
        game.second[seat] = draw(game)
    game.hole = draw_for_dealer(game)
    shown = game.after[0, upcard]
    dealer = game.after[shown, game.hole]
    blackjack = game.score[dealer] == 21
    column = game.column[dealer if game.exposed else shown]
    insurance = 0
    if game.insures and upcard == ACE:
        count = true_count(game, True)
        if count >= game.insure_from or count < game.insure_below:
            insurance = 2 if blackjack else -1
    for seat in range(game.players):
        game.halves[seat], game.paid[seat] = insurance, 0
        _play_seat(game, seat, column, blackjack)
    if game.standing:
        while game.dealer_hits[dealer]:
            dealer = game.after[dealer, draw_for_dealer(game)]
        score = BLACKJACK if blackjack else game.score[dealer]
        for place in range(game.standing):
            won = game.showdown[score, game.stood[place, 1]]
            game.halves[game.stood[place, 0]] += won * game.stood[place, 2]


# Kernels that bet on round after round, and keep the sums of each shoe.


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


@pasted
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
