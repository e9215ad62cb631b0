"""Kernels that play one round, from the deal to each seat's result."""

from duel.casino.simulation.layout import (
    ACE,
    BLACKJACK,
    BUST,
    DOUBLE,
    JOKER,
    PAIR,
    SPLIT,
    STAND,
    SURRENDER,
    GameRecord,
)
from duel.casino.simulation.shoe import draw, draw_for_dealer, true_count
from duel.simulation.compiling import inner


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


@inner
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
